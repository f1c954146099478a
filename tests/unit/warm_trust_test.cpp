// Which warm results are checked by a cold start.

#include "harness/runner/warm_trust.hpp"

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

std::optional<Shortfall> shortfall_with(const TestEvidence& result) {
    return shortfall_of({&result, 1});
}

TestEvidence passed_with(Credit credit) {
    return {.status = Status::passed, .verdict = Verdict::ok, .credit = credit};
}

TEST(WarmTrust, OnlyWhatMayHaveCostPointsIsInDoubt) {
    EXPECT_EQ(shortfall_with({.status = Status::failed, .verdict = Verdict::wrong_answer}),
              Shortfall::failure);
    EXPECT_EQ(shortfall_with({.status = Status::failed, .verdict = Verdict::cpu_limit}), std::nullopt);
    EXPECT_EQ(shortfall_with(passed_with({.value = {1, 2}, .is_fraction = true})), Shortfall::credit);
    EXPECT_EQ(shortfall_with(passed_with({.value = {2, 2}, .is_fraction = true})), std::nullopt);
    EXPECT_EQ(shortfall_with(passed_with({.value = {7, 1}})), Shortfall::credit);
}

TEST(WarmTrust, AFinishedCheckVouchesOnlyForItsLikeFurtherDownTheEntry) {
    WarmTrust trust{Suite{}};
    EXPECT_FALSE(trust.is_vouched_for(0, 5, Shortfall::failure));
    trust.note_borne_out(0, 4, Shortfall::failure);
    EXPECT_TRUE(trust.is_vouched_for(0, 5, Shortfall::failure));
    EXPECT_FALSE(trust.is_vouched_for(0, 3, Shortfall::failure));
    EXPECT_FALSE(trust.is_vouched_for(1, 5, Shortfall::failure));
    EXPECT_FALSE(trust.is_vouched_for(0, 5, Shortfall::credit));
    trust.lose();
    EXPECT_FALSE(trust.is_vouched_for(0, 5, Shortfall::failure));
}

} // namespace
} // namespace usbox::testing

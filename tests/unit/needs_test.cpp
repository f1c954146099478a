#include "harness/suite/needs.hpp"

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using ::testing::ElementsAre;

std::vector<std::size_t> order_for(const std::vector<std::vector<std::size_t>>& needs) {
    std::vector<Entry> entries(needs.size());
    for (std::size_t index = 0; index < needs.size(); ++index) {
        entries[index].needs = needs[index];
    }
    return in_order_of_need(entries);
}

TEST(OrderOfNeed, IsTheSuitesUnlessANeedComesLater) {
    EXPECT_THAT(order_for({{}, {0}, {}, {1}}), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(order_for({{2}, {}, {}, {}}), ElementsAre(1, 2, 0, 3));
}

TEST(OrderOfNeed, LeavesOutACycleAndWhatWaitsOnIt) {
    EXPECT_THAT(order_for({{1}, {0}, {0}, {}}), ElementsAre(3));
}

} // namespace
} // namespace usbox::testing

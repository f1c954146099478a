#include "harness/judge/credit.hpp"

#include "harness/model/exact.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

Points most_for(const Entry& entry, const Credit& credit) {
    if (credit.is_fraction || !entry.points) {
        return {.numerator = 1};
    }
    return entry.points->shared_by(entry.test_count);
}

} // namespace

bool is_in_range(const Entry& entry, const Credit& credit) {
    if (entry.has_own_score_scale && !credit.is_fraction) {
        return true;
    }
    // A judge can only round a share such as a third.
    return exact(credit.value) <= exact(most_for(entry, credit)) + Exact(1, 1'000'000);
}

void check_credit(const Entry& entry, const Credit& credit, bool is_second) {
    if (is_second || entry.report) {
        throw std::runtime_error("a test can take only one partial score, and none if it has a report");
    }
    if (!is_in_range(entry, credit)) {
        throw std::runtime_error(fmt::format("the judge gave a score of {}, where the most is {}",
                                             rounded(credit.value), rounded(most_for(entry, credit))));
    }
}

} // namespace usbox

#include "harness/model/result.hpp"

#include <algorithm>

namespace usbox {
namespace {

double sum_of(const std::vector<TestResult>& tests, Points TestResult::* member) {
    std::vector<Points> terms(tests.size());
    std::ranges::transform(tests, terms.begin(), member);
    return rounded_sum(terms);
}

} // namespace

std::size_t Report::count(Status status) const {
    return static_cast<std::size_t>(std::ranges::count(tests, status, &TestResult::status));
}

std::optional<double> Report::score() const {
    if (!complete || count(Status::error) > 0) {
        return std::nullopt;
    }
    return sum_of(tests, &TestResult::points);
}

double Report::max_score() const {
    return sum_of(tests, &TestResult::max_points);
}

} // namespace usbox

#include "reports/feedback_causes.hpp"

#include "harness/text/strings.hpp"
#include "reports/failure_cause.hpp"
#include "reports/feedback_words.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

namespace usbox {
namespace {

// In the order in which to show them.
enum class Rank : std::uint8_t { build, located, open, hidden, not_judged, not_run };

Rank rank_of(const ShownTest& test) {
    if (test.status == Status::skipped) {
        return Rank::not_run;
    }
    if (test.status == Status::error) {
        return Rank::not_judged;
    }
    if (test.verdict == Verdict::build_error && !(test.could_not_call && test.hidden)) {
        return Rank::build;
    }
    if (test.hidden) {
        return Rank::hidden;
    }
    return test.mistake && test.mistake->place ? Rank::located : Rank::open;
}

std::string cause_of_crash(const ShownTest& test) {
    // Any call of a function that is missing fails alike.
    if (const std::string_view outcome = without_call(test); outcome.starts_with(" could not be called")) {
        return std::string(outcome);
    }
    // A framework's cases share one error output, which only the first of them holds.
    const std::string_view errors = test.question ? trim(test.errors) : "";
    return fmt::format("{}\n{}\n{}", without_places(test.message), without_places(test.likely_cause),
                       without_addresses(errors));
}

// Nothing for a test that stands alone.
std::optional<std::string> cause_of(const ShownTest& test) {
    if (test.is_check) {
        return std::nullopt;
    }
    const Verdict verdict = test.verdict.value_or(Verdict::ok);
    const std::string_view name = is_time_limit(verdict) ? "time" : name_of(verdict);
    switch (rank_of(test)) {
    case Rank::build:
        return test.message; // Empty unless it was the test's own calls that did not build.
    case Rank::located:
        return fmt::format("{}:{}", test.mistake.value().place.value().file,
                           test.mistake.value().place.value().line);
    case Rank::open:
        break;
    default:
        return fmt::format("{}\n{}", name, test.message);
    }
    switch (verdict) {
    case Verdict::ok:
        return std::nullopt;
    case Verdict::wrong_answer:
        return test.likely_cause.empty() ? std::nullopt : std::optional("wrong\n" + test.likely_cause);
    case Verdict::runtime_error:
    case Verdict::sanitizer_error:
        return fmt::format("{}\n{}", name, cause_of_crash(test));
    default:
        return std::string(name);
    }
}

// Extra credit that was not earned is no loss.
double points_lost_in(const ShownTest& test) {
    if (test.counting != Counting::regular) {
        return rounded(test.deduction);
    }
    return rounded(test.max_points) - rounded(test.points);
}

struct Group {
    Rank rank{};
    double points_lost = 0;
    std::vector<std::size_t> tests;
};

} // namespace

std::vector<std::vector<std::size_t>> group_by_cause(std::span<const ShownTest> tests) {
    std::vector<Group> groups;
    std::map<std::pair<Rank, std::string>, std::size_t> by_cause;
    for (std::size_t index = 0; index < tests.size(); ++index) {
        const ShownTest& test = tests[index];
        if (test.status == Status::passed && !test.is_partly_right) {
            continue;
        }
        std::size_t place = groups.size();
        if (auto cause = cause_of(test)) {
            place = by_cause.try_emplace({rank_of(test), std::move(*cause)}, place).first->second;
        }
        if (place == groups.size()) {
            groups.push_back({.rank = rank_of(test)});
        }
        groups[place].points_lost += points_lost_in(test);
        groups[place].tests.push_back(index);
    }
    std::ranges::sort(groups, {}, [](const Group& group) {
        return std::tuple(group.rank, -group.points_lost, group.tests.front());
    });
    std::vector<std::vector<std::size_t>> ordered;
    ordered.reserve(groups.size());
    for (Group& group : groups) {
        ordered.push_back(std::move(group.tests));
    }
    return ordered;
}

} // namespace usbox

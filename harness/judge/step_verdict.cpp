#include "harness/judge/step_verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

Status status_of(Verdict verdict, bool as_expected) {
    if (verdict == Verdict::harness_error) {
        return Status::error;
    }
    return as_expected ? Status::passed : Status::failed;
}

std::string alternatives(const std::set<Verdict>& verdicts) {
    std::vector<std::string_view> words;
    words.reserve(verdicts.size());
    for (const Verdict verdict : verdicts) {
        words.push_back(name_of(verdict));
    }
    return fmt::format("{}", fmt::join(words, " or "));
}

} // namespace

void record(StepVerdict found, const std::set<Verdict>& expected, bool as_expected, TestEvidence& result) {
    result.verdict = found.verdict;
    result.status = status_of(found.verdict, as_expected);
    result.message = std::move(found.message);
    // A judge may have left its own words there already.
    if (!found.details.empty()) {
        result.details = std::move(found.details);
    }
    if (result.status != Status::failed) {
        return;
    }
    result.explanation = std::make_shared<Explanation>(std::move(found.explanation));
    if (!expected.contains(found.verdict) && expected != std::set{Verdict::ok}) {
        if (!result.message.empty()) {
            result.message += "; ";
        }
        result.message += "expected " + alternatives(expected);
    }
}

void record(StepVerdict found, const std::set<Verdict>& expected, TestEvidence& result) {
    const bool as_expected = expected.contains(found.verdict);
    record(std::move(found), expected, as_expected, result);
}

} // namespace usbox

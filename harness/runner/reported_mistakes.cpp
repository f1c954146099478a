#include "harness/runner/reported_mistakes.hpp"

#include "harness/compare/crash_cause.hpp"
#include "harness/compare/traceback.hpp"
#include "harness/runner/submitted_sources.hpp"

#include <algorithm>

#include <algorithm>

namespace usbox {
namespace {

std::optional<Mistake> read_traceback(const Plan& plan, const TestEvidence& result) {
    // On a terminal, a traceback is a part of the output.
    const bool has_terminal = std::ranges::any_of(plan.entry.steps, &Step::has_terminal);
    const std::string& errors = has_terminal && result.errors.empty() ? result.output : result.errors;
    // The hint is what the runtime's last words said.
    if (result.verdict != Verdict::runtime_error || errors.empty() || result.why().hint.empty()) {
        return std::nullopt;
    }
    const SubmittedSources sources(plan);
    for (const Language& language : plan.suite.languages) {
        if (!language.traceback) {
            continue;
        }
        if (auto place = innermost_own_line(errors, *language.traceback, sources.files())) {
            return Mistake{.place = std::move(place), .text = result.why().hint};
        }
    }
    return std::nullopt;
}

std::optional<Mistake> read_sanitizers(const Plan& plan, const TestEvidence& result) {
    const SubmittedSources sources(plan);
    const auto report = find_sanitizer_report(result.details, sources.files());
    if (!report || report->stack.own.empty()) {
        return std::nullopt;
    }
    return mistake_in(*report, sources.files());
}

} // namespace

bool is_wholly_open(const Entry& entry, std::span<const TestEvidence> results) {
    const auto is_hidden = [](const auto& one_case) { return one_case.traits && one_case.traits->is_hidden; };
    const bool has_hidden_case =
        entry.report && std::ranges::any_of(entry.report->reference,
                                            [&](const auto& named) { return is_hidden(named.second); });
    return !entry.hidden && !has_hidden_case && std::ranges::none_of(results, is_hidden);
}

void change_explanation(TestEvidence& result, const std::function<void(Explanation&)>& change) {
    Explanation explanation = result.why();
    change(explanation);
    result.explanation = std::make_shared<Explanation>(std::move(explanation));
}

void note_reported_mistakes(const Plan& plan, std::span<TestEvidence> results) {
    const auto failed = std::ranges::find(results, Status::failed, &TestEvidence::status);
    if (failed == results.end() || failed->why().mistake || !is_wholly_open(plan.entry, results)) {
        return;
    }
    try {
        const bool is_sanitized = failed->verdict == Verdict::sanitizer_error;
        if (const auto mistake =
                is_sanitized ? read_sanitizers(plan, *failed) : read_traceback(plan, *failed)) {
            change_explanation(*failed, [&](Explanation& why) { why.mistake = mistake; });
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the result stands without it
    }
}

} // namespace usbox

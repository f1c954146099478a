#include "harness/runner/reported_mistakes.hpp"

#include "harness/compare/crash_cause.hpp"
#include "harness/compare/traceback.hpp"
#include "harness/judge/call_check.hpp"
#include "harness/runner/submitted_sources.hpp"
#include "harness/suite/secret_files.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

// What the runtime's last words said. A call's driver catches the exception, and then the message names it.
std::string exception_of(const Plan& plan, const Test& test, const TestEvidence& result) {
    static const Pattern raised =
        Pattern::deferred(R"(\A (?:was not called: its setup )?raised (.+?)(?:, expected .*)?\z)");
    if (!test.call) {
        return result.why().hint;
    }
    const std::string call = headline(call_of(plan, test).expression);
    if (result.message.starts_with(call)) {
        if (const auto exception = raised.capture(std::string_view(result.message).substr(call.size()))) {
            return "an uncaught exception: " + *exception;
        }
    }
    return result.why().hint;
}

std::optional<Mistake> read_traceback(const Plan& plan, const Test& test, const TestEvidence& result) {
    // On a terminal, a traceback is a part of the output.
    const bool has_terminal = std::ranges::any_of(plan.entry.steps, &Step::has_terminal);
    const std::string& errors = has_terminal && result.errors.empty() ? result.output : result.errors;
    if (result.verdict != Verdict::runtime_error || errors.empty()) {
        return std::nullopt;
    }
    const std::string exception = exception_of(plan, test, result);
    if (exception.empty()) {
        return std::nullopt;
    }
    const SubmittedSources sources(plan);
    for (const Language& language : plan.suite.languages) {
        if (!language.traceback) {
            continue;
        }
        if (auto place = innermost_own_line(errors, *language.traceback, sources.files())) {
            return Mistake{.place = std::move(place), .text = exception};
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
    return !hides_anything(entry) && std::ranges::none_of(results, is_hidden);
}

void change_explanation(TestEvidence& result, const std::function<void(Explanation&)>& change) {
    Explanation explanation = result.why();
    change(explanation);
    result.explanation = std::make_shared<Explanation>(std::move(explanation));
}

void note_reported_mistakes(const Plan& plan, const Test& test, std::span<TestEvidence> results) {
    const auto failed = std::ranges::find(results, Status::failed, &TestEvidence::status);
    if (failed == results.end() || failed->why().mistake || !is_wholly_open(plan.entry, results)) {
        return;
    }
    try {
        const bool is_sanitized = failed->verdict == Verdict::sanitizer_error;
        if (const auto mistake =
                is_sanitized ? read_sanitizers(plan, *failed) : read_traceback(plan, test, *failed)) {
            change_explanation(*failed, [&](Explanation& why) { why.mistake = mistake; });
        }
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): the result stands without it
    }
}

} // namespace usbox

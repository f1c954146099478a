#include "reports/feedback.hpp"

#include "harness/text/strings.hpp"
#include "reports/wording.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

// pytest writes a case's parameters, and so its input and answer, into its name.
std::string without_parameters(const std::string& name, std::size_t number) {
    const std::size_t bracket = name.find('[', name.find('/'));
    return bracket != std::string::npos ? fmt::format("{}[#{}]", name.substr(0, bracket), number) : name;
}

// Built up from what may be shown, so that a field added later stays hidden.
TestResult for_student(const TestResult& result, std::size_t number) {
    if (!result.hidden && result.status != Status::error) {
        TestResult shown = result;
        shown.staff_message.clear();
        // The build's own words come once, above the tests.
        if (result.verdict == Verdict::build_error) {
            shown.details.clear();
        }
        return shown;
    }
    TestEvidence allowed{.name = result.name,
                         .entry = result.entry,
                         .status = result.status,
                         .verdict = result.verdict,
                         .hidden = result.hidden,
                         .counts = result.counts};
    if (result.hidden) {
        allowed.name = without_parameters(result.name, number);
    }
    if (result.status == Status::error) {
        allowed.message = "not your program's fault; staff must look";
    }
    return {std::move(allowed), result.points, result.max_points};
}

std::string section(std::string_view title, std::string_view text) {
    return trim(text).empty() ? "" : fmt::format("{}:\n{}", title, indented(text, "    "));
}

} // namespace

std::string title_of(const Feedback& feedback) {
    return fmt::format("{}: {}{}", feedback.suite, feedback.id,
                       feedback.name.empty() ? "" : " (" + feedback.name + ")");
}

std::string score_line(const Feedback& feedback) {
    const Grade& grade = feedback.grade;
    if (!feedback.complete) {
        return "Not all tests finished, so there is no score yet. Staff must look at this submission.";
    }
    if (!grade.score) {
        return "There is no score yet. Staff must look at this submission.";
    }
    const std::string late = grade.penalty > 0 ? fmt::format(" ({} earned, less {} for lateness)",
                                                             grade.raw_score.value_or(0), grade.penalty)
                                               : "";
    return fmt::format("Score: {}{}", out_of(*grade.score, grade.max_score), late);
}

Feedback feedback_for(std::string_view suite, const Sheet& sheet, const Sheet& work) {
    Feedback feedback{.suite = visible_line(suite),
                      .id = sheet.id,
                      .name = sheet.name,
                      .grade = sheet.grade,
                      .complete = work.complete || sheet.grade.score,
                      .findings = sheet.findings.for_student()};
    std::ranges::copy_if(work.builds, std::back_inserter(feedback.builds), [](const BuildResult& build) {
        return !build.hidden && build.verdict != Verdict::harness_error;
    });
    for (const TestResult& result : work.tests) {
        feedback.tests.push_back(for_student(result, feedback.tests.size() + 1));
    }
    return feedback;
}

std::string notes_of(const Feedback& feedback) {
    std::string text = section("Why", fmt::format("{}", fmt::join(feedback.findings.reviews(), "\n")));
    text += section("Notes", fmt::format("{}", fmt::join(feedback.findings.notes(), "\n")));
    for (const BuildResult& build : feedback.builds) {
        const bool built = build.verdict == Verdict::ok;
        text += section(
            fmt::format(built ? fmt::runtime("Building {} printed") : fmt::runtime("{} did not build"),
                        visible_line(build.program)),
            build.log.find(build.message) != std::string::npos ? build.log
                                                               : build.message + "\n" + build.log);
    }
    return text;
}

std::string account_of(const TestResult& result) {
    if (result.status == Status::passed) {
        return result.credit && !result.message.empty() ? result.message + "\n" : "";
    }
    const std::string_view verdict = result.verdict ? name_of(*result.verdict) : "skipped";
    return fmt::format("{}{}{}{}\n", verdict, result.message.empty() ? "" : ": ", result.summary(),
                       result.hidden ? " (a hidden test)" : "") +
           diff_text(result) + section("details", result.details) + section("your stdout", result.output) +
           section("your stderr", result.errors);
}

std::string feedback_text(const Feedback& feedback) {
    std::string text =
        fmt::format("{}\n{}\n{}\n", title_of(feedback), score_line(feedback), notes_of(feedback));
    for (const TestResult& result : feedback.tests) {
        text += fmt::format("{:<7} {} [{}]\n{}", name_of(result.status), visible_line(result.name),
                            points_of(result), indented(account_of(result), "        "));
    }
    return text;
}

} // namespace usbox

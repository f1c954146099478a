#include "reports/feedback_allowed.hpp"

#include "harness/model/checks.hpp"
#include "harness/text/strings.hpp"
#include "reports/released.hpp"

#include <set>

#include <fmt/core.h>

namespace usbox {
namespace {

// Frameworks write a case's parameters, and so its input and answer, into its name.
std::string without_parameters(const std::string& name, std::size_t number) {
    std::size_t bracket = name.find_first_of("[(", name.find('/'));
    while (bracket != std::string::npos && name.compare(bracket, 2, "()") == 0) {
        bracket = name.find_first_of("[(", bracket + 1);
    }
    return bracket != std::string::npos ? fmt::format("{}[#{}]", name.substr(0, bracket), number) : name;
}

// GoogleTest puts a case's parameter after the last slash of its name.
std::string name_of_hidden(const TestResult& result, const Report& report, std::size_t number) {
    std::string name = without_parameters(result.name, number);
    const std::size_t slash = name.rfind('/');
    const bool is_case = result.traits && result.entry < report.entries.size();
    if (is_case && name == result.name && slash != std::string::npos &&
        slash > report.entries[result.entry].size()) {
        return fmt::format("{}[#{}]", name.substr(0, slash), number);
    }
    return name;
}

void allow_explanation(const TestResult& result, const TestCode& code, ShownTest& shown) {
    const Explanation& why = result.why();
    shown.likely_cause = code.withheld_from(why.hint);
    shown.exit = result.exit;
    shown.diff = why.diff;
    if (why.question) {
        shown.question = {.command = why.question->command,
                          .input = why.question->input,
                          .expected = why.question->expected};
    }
    const bool is_in_test_code = why.mistake && why.mistake->place && code.has_file(why.mistake->place->file);
    if (why.mistake && !is_in_test_code) {
        shown.mistake = {.place = why.mistake->place, .text = code.withheld_from(why.mistake->text)};
    }
    shown.details = code.withheld_from(result.details);
}

// The result's own message and details may quote the suite's secret files.
void allow_failed_call(const TestResult& result, const Report& report, ShownTest& shown) {
    const Explanation& why = result.why();
    shown.description = report.info_of(result).description;
    shown.message = report.test_code.withheld_from(why.mistake.value().text);
    if (why.question) {
        shown.question = {.command = why.question->command};
    }
}

bool is_short_of_points(const TestResult& result) {
    switch (result.counting) {
    case Counting::extra:
        return rounded(result.points) < rounded(result.stake);
    case Counting::penalty:
        return rounded(result.deduction) > 0;
    case Counting::regular:
        break;
    }
    return rounded(result.points) < rounded(result.max_points);
}

// A command that is not meant as a check may have crashed, or may have nothing to say.
bool failed_as_a_check(const TestResult& result, const Report& report) {
    const bool has_findings_to_show = !result.hidden && !trim(result.output).empty();
    return fails_a_check(result, report) && (result.counting == Counting::penalty || has_findings_to_show);
}

ShownTest allowed_of_manual(const TestResult& result, const Report& report) {
    return {.name = visible_line(result.name),
            .status = result.status,
            .points = result.points,
            .max_points = result.max_points,
            .stake = result.stake,
            .counting = result.counting,
            .release = release_of(report, result),
            .description = report.info_of(result).description};
}

// `shares_its_run` says that hidden cases of a test framework ran in the same process.
ShownTest allowed_of(const TestResult& result, const Report& report, std::size_t number,
                     bool shares_its_run) {
    ShownTest shown{
        .name = visible_line(result.hidden ? name_of_hidden(result, report, number) : result.name),
        .status = result.status,
        .verdict = result.verdict,
        .points = result.points,
        .max_points = result.max_points,
        .stake = result.stake,
        .deduction = result.deduction,
        .counting = result.counting,
        .hidden = result.hidden,
        .release = release_of(report, result),
        .counts = result.counts,
        .is_partly_right = result.status == Status::passed && result.credit && is_short_of_points(result)};
    shown.is_check = failed_as_a_check(result, report);
    shown.could_not_call =
        result.status == Status::failed && result.verdict == Verdict::build_error && result.why().mistake;
    // A build's own account stands for the tests that it stopped.
    const bool has_gone_wrong =
        (result.status == Status::failed && result.verdict != Verdict::build_error) || shown.is_partly_right;
    if (has_gone_wrong || shown.could_not_call) {
        shown.instructors_hint = report.info_of(result).hint;
    }
    if (result.hidden) {
        return shown;
    }
    const TestCode& code = report.test_code;
    const bool has_judges_words = result.status == Status::passed && result.credit;
    if (has_gone_wrong || has_judges_words || result.status == Status::skipped) {
        shown.message = code.withheld_from(result.message);
    }
    if (shown.could_not_call) {
        allow_failed_call(result, report, shown);
    }
    if (!has_gone_wrong) {
        return shown;
    }
    shown.description = report.info_of(result).description;
    if (result.traits && result.traits->hides_errors) {
        return shown;
    }
    allow_explanation(result, code, shown);
    if (!shares_its_run) {
        shown.output = code.withheld_from(result.output);
        shown.errors = code.withheld_from(result.errors);
    }
    return shown;
}

ShownBuild allowed_of(const BuildResult& build) {
    ShownBuild shown{.program = visible_line(build.program),
                     .has_failed = build.verdict != Verdict::ok,
                     .hint = build.hint,
                     .log = build.student_log};
    if (build.mistake) {
        shown.mistake = {.place = build.mistake->place, .text = build.mistake->text};
    } else if (build.log.empty()) {
        // Nothing was printed, so the message is the harness's own.
        shown.mistake.text = build.message;
    }
    return shown;
}

} // namespace

ShownWork allowed_of(const Report& report, const Sheet& sheet) {
    const Sheet& work = report.work_of(sheet);
    const Findings findings = sheet.findings.for_student();
    ShownWork shown{.suite = visible_line(report.suite),
                    .id = sheet.id,
                    .name = sheet.name,
                    .score = sheet.grade.score,
                    .raw_score = sheet.grade.raw_score,
                    .penalty = sheet.grade.penalty,
                    .adjustment = sheet.grade.adjustment,
                    .max_score = sheet.grade.max_score,
                    .is_set_by_staff = sheet.grade.is_set_by_staff,
                    .complete = work.complete,
                    .reviews = findings.reviews(),
                    .notes = findings.notes()};
    for (const BuildResult& build : work.builds) {
        if (build.verdict != Verdict::harness_error) {
            shown.builds.push_back(allowed_of(build));
        }
    }
    std::set<std::size_t> with_secret_cases;
    for (const TestResult& result : work.tests) {
        if (result.traits && (result.hidden || result.traits->hides_errors)) {
            with_secret_cases.insert(result.test);
        }
    }
    shown.tests.reserve(work.tests.size());
    for (const TestResult& result : work.tests) {
        // Where this grade leaves the manual entries out, they are still among the tests.
        if (result.is_manual) {
            shown.marks.push_back(allowed_of_manual(result, report));
            continue;
        }
        shown.tests.push_back(
            allowed_of(result, report, shown.tests.size() + 1, with_secret_cases.contains(result.test)));
    }
    for (const TestResult& mark : sheet.marks) {
        shown.marks.emplace_back(allowed_of_manual(mark, report)).message = mark.message;
    }
    return shown;
}

} // namespace usbox

#include "harness/workflow/promises.hpp"

#include "harness/package/promise_words.hpp"
#include "harness/score/sheet.hpp"
#include "harness/workflow/example_results.hpp"
#include "harness/workflow/promise_terms.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr const char* summary_name = "promise";

std::string promised_by(const Example& example) {
    const Promise& first = example.promises.front();
    if (first.partial) {
        return "partial";
    }
    if (first.required != any_package_verdict) {
        return codes_of(first.required, "/");
    }
    if (first.permitted != any_package_verdict) {
        return codes_of(first.permitted, "/");
    }
    return "custom";
}

std::string actual_verdicts(const Package& package, const ExampleRun& run) {
    PackageVerdicts failures;
    for (const auto& [name, verdict] : package_verdicts(run.at_limit)) {
        failures.insert(verdict);
    }
    failures.erase(PackageVerdict::accepted);
    std::string text = failures.empty() ? "AC" : codes_of(failures, "+");
    if (package.is_scoring) {
        text += fmt::format(" {:g}", run.score.groups.at("").score);
    }
    return text;
}

CheckedPromise check_promises(const Package& package, const Example& example, const ExampleRun& run) {
    CheckedPromise all;
    for (const Promise& promise : example.promises) {
        CheckedPromise one = check_promise(package, promise, run);
        std::ranges::move(one.terms, std::back_inserter(all.terms));
        std::ranges::move(one.notes, std::back_inserter(all.notes));
    }
    return all;
}

// For an example that could not be judged, of whose terms nothing is known.
std::vector<PromiseTerm> only_words_of(std::vector<PromiseTerm> terms) {
    for (PromiseTerm& term : terms) {
        term = {.words = term.words};
    }
    return terms;
}

// A case that ran fails only by breaking a term.
void set_statuses(std::span<const PromiseTerm> terms, Sheet& sheet) {
    for (TestResult& result : sheet.tests) {
        if (package_verdict(result)) {
            result.status = Status::passed;
        }
    }
    for (const PromiseTerm& term : terms) {
        for (const std::size_t place : term.broken_by) {
            TestResult& result = sheet.tests[place];
            result.status = Status::failed;
            if (result.message.empty()) {
                result.message = term.breach;
            }
        }
    }
}

TestEvidence summary_of_unjudged(const Sheet& sheet, const TestResult& first) {
    TestEvidence whole{.name = summary_name, .status = first.status, .verdict = first.verdict};
    // A finished run skips a case only if the example's files make no program.
    if (sheet.complete && !first.verdict) {
        whole.verdict = Verdict::build_error;
    }
    if (whole.verdict == Verdict::build_error) {
        whole.status = Status::failed;
    }
    whole.message = sheet.findings.holds_grade() ? sheet.findings.reviews().front() : first.message;
    return whole;
}

TestEvidence summary_of_terms(std::span<const PromiseTerm> terms) {
    const auto is_broken = std::not_fn(&PromiseTerm::is_kept);
    const auto first = std::ranges::find_if(terms, is_broken);
    if (first == terms.end()) {
        return {.name = summary_name, .status = Status::passed, .verdict = Verdict::ok};
    }
    std::string message = first->breach;
    if (const auto count = std::ranges::count_if(terms, is_broken); count > 1) {
        message += fmt::format("; and {} more", count - 1);
    }
    return {
        .name = summary_name, .status = Status::failed, .verdict = Verdict::wrong_answer, .message = message};
}

Sheet sheet_of_skipped(const Evidence& evidence, PromiseKept kept) {
    const TestEvidence whole{
        .name = summary_name, .counts = false, .message = evidence.findings.notes().at(0)};
    return {.id = evidence.id, .findings = evidence.findings, .tests = {{whole}}, .promise = std::move(kept)};
}

} // namespace

Sheet hold_to_promises(const Package& package, const Example& example, Duration time_limit,
                       Evidence evidence) {
    constexpr double slack = 1e-6;
    const Rubric& rubric = package.suite.rubric;
    ExampleRun run{.time_limit = time_limit, .as_run = std::move(evidence)};
    run.at_limit = at_time_limit(run.as_run, time_limit);
    run.score = score(rubric, run.at_limit);
    Sheet sheet = make_sheet(run.at_limit, run.score);
    const double whole_score = run.score.groups.at("").score;
    run.has_full_score = rubric.has_maximum && whole_score > sheet.grade.max_score - slack;

    const CheckedPromise checked = check_promises(package, example, run);
    PromiseKept kept{.promised = promised_by(example),
                     .actual = "-",
                     .time_limit = time_limit,
                     .terms = only_words_of(checked.terms)};
    if (sheet.tests.empty()) {
        return sheet_of_skipped(run.as_run, std::move(kept));
    }
    if (!was_ended_for_time({}, run.as_run)) {
        kept.slowest = slowest_finished({}, run.as_run);
    }

    TestEvidence whole;
    std::vector<std::string> notes;
    const auto unjudged = std::ranges::find_if(
        sheet.tests, [](const TestResult& result) { return result.counts && !package_verdict(result); });
    if (unjudged != sheet.tests.end()) {
        whole = summary_of_unjudged(sheet, *unjudged);
        kept.actual = whole.verdict == Verdict::build_error ? "CE" : "?";
        sheet.grade.score.reset();
    } else {
        whole = summary_of_terms(checked.terms);
        kept.actual = actual_verdicts(package, run);
        kept.terms = checked.terms;
        notes = checked.notes;
        sheet.grade.score = std::round(whole_score * 100) / 100;
    }
    sheet.grade.raw_score = sheet.grade.score;
    set_statuses(kept.terms, sheet);

    sheet.findings.release();
    if (!whole.message.empty()) {
        sheet.findings.note(Finding::Kind::promise, whole.message);
    }
    for (const std::string& note : notes) {
        sheet.findings.note(Finding::Kind::promise, note);
    }
    kept.status = whole.status;
    sheet.promise = std::move(kept);
    whole.entry = sheet.tests.back().entry;
    whole.test = package.suite.tests.size();
    sheet.tests.push_back({std::move(whole)});
    return sheet;
}

} // namespace usbox

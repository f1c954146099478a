#include "harness/judge/case_result.hpp"

#include "harness/judge/framework_words.hpp"
#include "harness/judge/step_verdict.hpp"
#include "harness/model/exact.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using State = UnitCase::State;

constexpr std::size_t details_size = std::size_t{8} << 10;
constexpr std::size_t stream_size = std::size_t{4} << 10;

StepVerdict verdict_of(const UnitCase& unit) {
    if (unit.state == State::passed) {
        return {};
    }
    if (unit.state == State::skipped) {
        return {.verdict = Verdict::runtime_error, .message = "was skipped"};
    }
    return {.verdict = unit.state == State::failed ? Verdict::wrong_answer : Verdict::runtime_error,
            .message = message_of(unit),
            .details = excerpt(without_framework_frames(unit.details), details_size)};
}

TestEvidence without_streams(TestEvidence result) {
    result.output = {};
    result.errors = {};
    return result;
}

// A case that gives itself a score earns that, even if it fails afterwards.
void heed_score(const UnitCase& unit, StepVerdict& found, TestEvidence& result) {
    if (!unit.score || !unit.traits.weight || exact(*unit.traits.weight) == 0) {
        return;
    }
    const Exact share = exact(*unit.score) / exact(*unit.traits.weight);
    const bool is_short = share < 1;
    const bool earns = share > 0;
    if (is_short && found.message.empty()) {
        found.message = fmt::format("scored {} of {}", rounded(*unit.score), rounded(*unit.traits.weight));
    }
    if (earns) {
        found.verdict = Verdict::ok;
        found.details.clear();
    } else if (found.verdict == Verdict::ok) {
        found.verdict = Verdict::wrong_answer;
    }
    if (earns && is_short) {
        result.credit = {.value = to_points(share), .is_fraction = true};
    }
}

// The fault may be why points were lost, so no verdict stands.
void heed_fault(const FrameworkRun& run, CaseResult& result) {
    if (run.fault.empty() || !result.loses_points()) {
        return;
    }
    result = {{.status = Status::error,
               .verdict = Verdict::harness_error,
               .traits = result.evidence.traits,
               .message = run.fault}};
}

// For a run that ended as it should, with no failure outside a case.
std::string why_unreported(const UnitReport& report, const FrameworkRun& run, Company company) {
    const std::string file = visible_line(report.file);
    if (!run.problem.empty() && company == Company::alone) {
        return fmt::format("ended with {} before it reported this test", to_string(run.result.exit.value()));
    }
    if (!run.problem.empty()) {
        return fmt::format("the report {} {}", file, run.problem);
    }
    if (report.cases.empty()) {
        return fmt::format("the report {} holds {}", file,
                           run.cases.empty() ? "no test case" : "only skipped cases");
    }
    return "is missing from the report";
}

} // namespace

CaseResult result_of_case(const Entry& entry, const FrameworkRun& run, const UnitCase& unit) {
    // Where the suite lists its cases, skipping one is a way to fail it.
    if (unit.state == State::skipped && entry.report->cases.empty()) {
        return {{.counts = false, .message = unit.message}};
    }
    CaseResult result{without_streams(run.result)};
    if (unit.went_wrong() && !unit.traits.hides_errors) {
        result.speaker = Speaker::program;
    }
    result.evidence.usage.wall = unit.time;
    result.evidence.traits = std::make_shared<CaseTraits>(unit.traits);
    StepVerdict found = verdict_of(unit);
    heed_score(unit, found, result.evidence);
    record(std::move(found), entry.verdicts, result.evidence);
    heed_fault(run, result);
    return result;
}

CaseResult failure_of(const Entry& entry, const FrameworkRun& run, Company company) {
    CaseResult result{without_streams(run.result)};
    TestEvidence& evidence = result.evidence;
    const auto outside = std::ranges::find_if(run.cases, is_outside);
    if (!run.was_reached || evidence.verdict != Verdict::ok) {
        if (evidence.verdict == Verdict::wrong_answer || evidence.verdict == Verdict::sanitizer_error) {
            result.speaker = Speaker::program;
        }
    } else if (outside != run.cases.end()) {
        result.speaker = Speaker::program;
        record(verdict_of(*outside), entry.verdicts, evidence);
    } else {
        record({.verdict = Verdict::runtime_error, .message = why_unreported(*entry.report, run, company)},
               entry.verdicts, evidence);
    }
    if (company == Company::loading && evidence.status == Status::failed) {
        evidence.message += "; the tests fail together, since this happens as they load or they cannot be "
                            "run one at a time";
    }
    heed_fault(run, result);
    return result;
}

void add_streams(const FrameworkRun& run, TestEvidence& result) {
    result.output = excerpt(without_tracebacks(run.result.output, run.cases), stream_size);
    result.errors = excerpt(without_tracebacks(run.result.errors, run.cases), stream_size);
}

void withhold(CaseResult& result, std::string_view reason) {
    TestEvidence& evidence = result.evidence;
    std::optional<Question> question = evidence.why().question;
    if (evidence.staff_message.empty() &&
        (result.speaker == Speaker::program || !evidence.why().hint.empty())) {
        evidence.staff_message = evidence.summary();
    }
    if (result.speaker == Speaker::program) {
        evidence.message = reason;
        question.reset();
    }
    result.speaker = Speaker::harness;
    evidence.details.clear();
    evidence.explanation = std::make_shared<Explanation>(Explanation{.question = std::move(question)});
    evidence = without_streams(std::move(evidence));
}

} // namespace usbox

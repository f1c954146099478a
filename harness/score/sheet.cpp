#include "harness/score/sheet.hpp"

#include "harness/model/sum.hpp"
#include "harness/score/doubts.hpp"

#include <algorithm>

#include <malloc.h>

namespace usbox {
namespace {

Grade plain_grade(const Sheet& sheet) {
    const Sum sum = sum_of(sheet.tests);
    Grade grade{
        .max_score = rounded(sum.most), .extra = rounded(sum.extra), .deductions = rounded(sum.deductions)};
    if (sheet.complete && !sheet.findings.holds_grade() && sheet.count(Status::error) == 0) {
        grade.raw_score = rounded(sum.raw());
        grade.score = grade.raw_score;
    }
    return grade;
}

} // namespace

Sheet make_sheet(Evidence evidence, const Score& score) {
    Sheet sheet{.id = std::move(evidence.id),
                .name = std::move(evidence.name),
                .files = std::move(evidence.files),
                .findings = std::move(evidence.findings),
                .complete = evidence.complete,
                .builds = std::move(evidence.builds)};
    sheet.tests.reserve(evidence.tests.size());
    for (const Award& award : score.awards) {
        sheet.tests.push_back({std::move(evidence.tests.front()), award.points, award.max_points, award.stake,
                               award.deduction, award.counting, award.is_manual});
        evidence.tests.pop_front();
        // Unless freed memory goes back to the system, a very large suite holds each result twice.
        constexpr std::size_t results_between_trims = 8192;
        if (sheet.tests.size() % results_between_trims == 0) {
            ::malloc_trim(0);
        }
    }
    for (const auto& [index, message] : score.faults) {
        TestResult& result = sheet.tests[index];
        result.status = Status::error;
        result.verdict = Verdict::harness_error;
        result.message = message;
    }
    if (std::ranges::any_of(sheet.findings.all(), &Finding::is_doubt)) {
        sheet.findings = settle_doubts(sheet.findings, standing_of(sheet));
    }
    sheet.grade = plain_grade(sheet);
    return sheet;
}

Sheet make_sheet(const Rubric& rubric, Evidence evidence, const Marks& marks) {
    const Score points = score(rubric, evidence, marks);
    return make_sheet(std::move(evidence), points);
}

} // namespace usbox

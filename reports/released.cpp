#include "reports/released.hpp"

#include "harness/model/sum.hpp"

#include <algorithm>

namespace usbox {
namespace {

Grade grade_of(const Sheet& part) {
    Sum sum = sum_of(part.tests);
    sum.add(part.marks);
    const double score = rounded(sum.raw());
    return {.score = score,
            .raw_score = score,
            .max_score = rounded(sum.most),
            .extra = rounded(sum.extra),
            .deductions = rounded(sum.deductions)};
}

} // namespace

Release release_of(const Report& report, const TestEvidence& result) {
    return result.entry < report.entry_releases.size() ? report.entry_releases[result.entry] : Release::now;
}

std::optional<Sheet> released_part(const Report& report, const Sheet& sheet, Release stage) {
    const auto comes_later = [&](const TestResult& result) { return release_of(report, result) > stage; };
    const Sheet& work = report.work_of(sheet);
    if (std::ranges::none_of(work.tests, comes_later) && std::ranges::none_of(sheet.marks, comes_later)) {
        return std::nullopt;
    }
    Sheet part{.id = sheet.id,
               .name = sheet.name,
               .complete = work.complete,
               .builds = work.builds,
               .tests = work.tests};
    part.marks = sheet.marks;
    std::erase_if(part.tests, comes_later);
    const bool hides_marks = std::erase_if(part.marks, comes_later) > 0;
    if (std::ranges::count(part.tests, Verdict::build_error, &TestResult::verdict) == 0) {
        std::erase_if(part.builds, [](const BuildResult& build) { return build.hidden; });
    }
    for (const Finding& finding : sheet.findings.all()) {
        const bool may_name_a_hidden_mark = hides_marks && finding.kind == Finding::Kind::marks;
        if (finding.kind != Finding::Kind::ruling && !may_name_a_hidden_mark) {
            part.findings.add(finding);
        }
    }
    part.grade = grade_of(part);
    if (!sheet.grade.score) {
        part.grade.score.reset();
        part.grade.raw_score.reset();
        part.grade.awaits_marks = sheet.grade.awaits_marks;
    }
    return part;
}

} // namespace usbox

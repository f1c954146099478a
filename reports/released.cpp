#include "reports/released.hpp"

#include "harness/model/sum.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

bool is_at_stake(const TestResult& result) {
    return result.points.numerator > 0 || result.max_points.numerator > 0 || result.stake.numerator > 0;
}

// A test that a build stopped has a message that starts with the program's name.
bool has_stopped(const BuildResult& build, const Sheet& part) {
    const std::string opening = visible_line(build.program) + ": ";
    return std::ranges::any_of(part.tests, [&](const TestResult& result) {
        return result.verdict == Verdict::build_error && result.message.starts_with(opening);
    });
}

// The ruling that gives the score which staff set comes before their notes. Null if they set none.
const Finding* finding_of_set_score(const Sheet& sheet) {
    const std::vector<Finding>& findings = sheet.findings.all();
    const auto first = std::ranges::find(findings, Finding::Kind::ruling, &Finding::kind);
    return sheet.grade.is_set_by_staff && first != findings.end() ? &*first : nullptr;
}

// It is blank if the `whole` is.
Grade grade_of(const Sheet& part, const Grade& whole) {
    Sum sum = sum_of(part.tests);
    sum.add(part.marks);
    const std::optional<double> score = whole.score ? std::optional(rounded(sum.raw())) : std::nullopt;
    return {.score = score,
            .raw_score = score,
            .max_score = rounded(sum.most),
            .extra = rounded(sum.extra),
            .deductions = rounded(sum.deductions),
            .awaits_marks = whole.awaits_marks};
}

} // namespace

Release release_of(const Report& report, const TestEvidence& result) {
    return result.entry < report.entry_releases.size() ? report.entry_releases[result.entry] : Release::now;
}

std::optional<ReleasedPart> released_part(const Report& report, const Sheet& sheet, Release stage) {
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
    std::erase_if(part.builds,
                  [&](const BuildResult& build) { return build.hidden && !has_stopped(build, part); });

    const auto hides_points = [&](const TestResult& result) {
        return comes_later(result) && is_at_stake(result);
    };
    const bool has_the_grade =
        std::ranges::none_of(work.tests, hides_points) && std::ranges::none_of(sheet.marks, hides_points);
    const auto awaits_release = [&](const TestResult& result) {
        return hides_points(result) && release_of(report, result) != Release::never;
    };
    const bool has_points_to_come =
        std::ranges::any_of(work.tests, awaits_release) || std::ranges::any_of(sheet.marks, awaits_release);
    const Finding* set_score = has_the_grade ? nullptr : finding_of_set_score(sheet);
    for (const Finding& finding : sheet.findings.all()) {
        const bool may_name_a_hidden_mark = hides_marks && finding.kind == Finding::Kind::marks;
        const bool may_tell_too_soon = has_points_to_come && finding.kind == Finding::Kind::ruling;
        const bool tells_the_grade = &finding == set_score;
        if (!may_name_a_hidden_mark && !may_tell_too_soon && !tells_the_grade) {
            part.findings.add(finding);
        }
    }
    part.grade = has_the_grade ? sheet.grade : grade_of(part, sheet.grade);
    return ReleasedPart{.sheet = std::move(part), .has_the_grade = has_the_grade};
}

} // namespace usbox

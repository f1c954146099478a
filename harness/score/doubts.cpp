#include "harness/score/doubts.hpp"

#include "harness/model/exact.hpp"

#include <algorithm>

namespace usbox {

Standing standing_of(const Sheet& sheet) {
    if (std::ranges::count(sheet.builds, Verdict::build_error, &BuildResult::verdict) > 0) {
        return Standing::nothing;
    }
    const auto falls_short = [](const TestResult& result) {
        return result.falls_short() && !result.is_advisory;
    };
    if (std::ranges::none_of(sheet.tests, falls_short)) {
        return Standing::full;
    }
    // Points for building alone do not show that the right files were built.
    const auto is_earning_run = [](const TestResult& result) {
        return result.exit && rounded(result.points) > 0;
    };
    return std::ranges::any_of(sheet.tests, is_earning_run) ? Standing::part : Standing::nothing;
}

Findings settle_doubts(const Findings& findings, Standing standing) {
    Findings settled;
    for (Finding finding : findings.all()) {
        if (finding.is_doubt()) {
            const bool is_guess = finding.kind == Finding::Kind::guess;
            finding.holds_grade = standing == Standing::nothing || (standing == Standing::part && is_guess);
        }
        if (finding.holds_grade || !finding.is_doubt()) {
            settled.add(std::move(finding));
        }
    }
    return settled;
}

} // namespace usbox

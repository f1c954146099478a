#include "reports/feedback_sum.hpp"

#include "harness/model/sum.hpp"
#include "reports/wording.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace usbox {
namespace {

Sum sum_of(std::span<const ShownTest> shown) {
    Sum sum;
    for (const ShownTest& test : shown) {
        const TestResult result{{}, test.points, test.max_points, test.stake, test.deduction, test.counting};
        sum.add({&result, 1});
    }
    return sum;
}

std::string with_sign(double amount) {
    return amount == 0 ? "0" : fmt::format("{:+}", amount);
}

// The line for a loss of `asked` points, which takes no more than the `available` ones.
SumLine loss_line(const std::string& label, double asked, double available) {
    if (asked <= available) {
        return {label, with_sign(-asked)};
    }
    return {fmt::format("{} ({}, stopping at 0)", label, with_sign(-asked)), with_sign(-available)};
}

// The lines up to the score before any adjustment. Returns whether any says more than the score's own line.
bool add_earnings(const ShownWork& work, std::vector<SumLine>& lines) {
    const Sum tests = sum_of(work.tests);
    const Sum marks = sum_of(work.marks);
    const Exact extra = tests.extra + marks.extra;
    lines.push_back({"Tests", out_of(rounded(tests.points), rounded(tests.most))});
    if (marks.most > 0) {
        lines.push_back({"Marked by hand", out_of(rounded(marks.points), rounded(marks.most))});
    }
    if (extra > 0) {
        lines.push_back({"Extra credit", with_sign(rounded(extra))});
    }
    if (tests.deductions > 0) {
        const Exact earned = tests.points + marks.points + extra;
        lines.push_back(loss_line("Penalties", rounded(tests.deductions), rounded(earned)));
    }
    const bool has_parts = lines.size() > 1;
    if (work.penalty > 0) {
        if (has_parts) {
            lines.push_back({"Before lateness", fmt::format("{}", work.raw_score.value_or(0))});
        }
        lines.push_back({"Lateness", with_sign(-work.penalty)});
    }
    return has_parts;
}

} // namespace

std::vector<SumLine> sum_lines(const ShownWork& work) {
    // A note gives a score that staff set, and the results are no part of it.
    if (!work.score || (work.is_set_by_staff && work.adjustment == 0)) {
        return {};
    }
    std::vector<SumLine> lines;
    if (!work.is_set_by_staff && !add_earnings(work, lines) && work.adjustment == 0) {
        return {};
    }
    if (work.adjustment < 0 && !work.is_set_by_staff) {
        const double before = std::round(100 * (work.raw_score.value_or(0) - work.penalty)) / 100;
        lines.push_back(loss_line("Adjusted by staff", -work.adjustment, before));
    } else if (work.adjustment != 0) {
        const bool is_capped = work.adjustment < 0 && *work.score == 0;
        lines.push_back({is_capped ? "Adjusted by staff, stopping at 0" : "Adjusted by staff",
                         with_sign(work.adjustment)});
    }
    lines.push_back({"Score", out_of(*work.score, work.max_score)});
    return lines;
}

std::vector<TestAccount> marked_entries(const ShownWork& work) {
    std::vector<TestAccount> accounts;
    for (const ShownTest& entry : work.marks) {
        const bool is_marked = entry.status == Status::passed;
        const bool has_nothing_to_say = entry.stake.numerator == 0 || (!is_marked && work.is_set_by_staff);
        if (has_nothing_to_say && entry.message.empty()) {
            continue;
        }
        TestAccount account{.name = entry.name,
                            .status = entry.status,
                            .mark = is_marked ? "marked" : "not marked",
                            .release = entry.release,
                            .points = rounded(entry.points),
                            .max_points = rounded(entry.max_points)};
        const std::string_view kind = entry.counting == Counting::extra ? " extra" : "";
        if (is_marked && entry.stake.numerator > 0) {
            account.score = fmt::format("{} of {}{}", account.points, rounded(entry.stake), kind);
        } else if (!is_marked && !work.is_set_by_staff) {
            account.remark =
                fmt::format("Staff mark this by hand, for up to {}{} points{}", rounded(entry.stake), kind,
                            work.score ? ", which are not in this score" : "");
        }
        for (const auto& [label, text] :
             {std::pair("Comment", entry.message), {"About this", entry.description}}) {
            if (!text.empty()) {
                account.passages.push_back({.label = label, .text = text});
            }
        }
        accounts.push_back(std::move(account));
    }
    return accounts;
}

} // namespace usbox

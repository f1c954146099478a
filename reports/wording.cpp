#include "reports/wording.hpp"

#include "harness/model/sum.hpp"
#include "harness/text/strings.hpp"
#include "reports/review_items.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace usbox {
namespace {

// Keeps the fault in sight, by dropping the start of the line before its end.
DiffLine narrowed(DiffLine line, std::size_t columns) {
    if (const std::size_t lead = fit(line.before).columns;
        lead > columns / 2 && lead + fit(line.fault).columns >= columns) {
        line.before = "..." + line.before.substr(fit(line.before, lead - columns / 3).bytes);
    }
    return line;
}

// " (2 known failures, 1 flaky)", or nothing.
std::string kinds_of_pass(const Sheet& sheet) {
    std::size_t known_failures = 0;
    std::size_t flaky = 0;
    for (const TestResult& result : sheet.tests) {
        if (result.status == Status::passed && result.waiver == Waiver::known_failure) {
            ++known_failures;
        } else if (result.status == Status::passed && result.flaky) {
            ++flaky;
        }
    }
    std::string kinds;
    if (known_failures > 0) {
        kinds = counted(known_failures, "known failure");
    }
    if (flaky > 0) {
        kinds += fmt::format("{}{} flaky", kinds.empty() ? "" : ", ", flaky);
    }
    return kinds.empty() ? "" : fmt::format(" ({})", kinds);
}

std::string tally_tests(const Report& report) {
    const Sheet& sheet = report.sheets.front();
    std::string text =
        fmt::format("{}: {} passed", counted(sheet.tests.size(), "test"), sheet.count(Status::passed));
    text += kinds_of_pass(sheet);
    for (const auto& [status, words] : {std::pair(Status::failed, "failed"),
                                        {Status::error, "could not be judged"},
                                        {Status::skipped, "skipped"}}) {
        if (const std::size_t count = sheet.count(status); count > 0) {
            text += fmt::format(", {} {}", count, words);
        }
    }
    if (const auto reused = std::ranges::count(sheet.tests, true, &TestResult::reused); reused > 0) {
        text += fmt::format(" ({} reused)", reused);
    }
    if (report.scored && sheet.grade.score) {
        text += fmt::format("; {} points", out_of(*sheet.grade.score, sheet.grade.max_score));
    }
    return text;
}

std::string tally_grades(const Report& report) {
    std::vector<double> scores;
    for (const Sheet& sheet : report.sheets) {
        if (sheet.grade.score) {
            scores.push_back(*sheet.grade.score);
        }
    }
    std::ranges::sort(scores);
    const std::size_t waiting = report.sheets.size() - scores.size();
    std::string text = fmt::format("{}: {} graded", counted(report.sheets.size(), "student"), scores.size());
    const auto to_mark = static_cast<std::size_t>(std::ranges::count_if(report.sheets, awaits_only_marks));
    if (to_mark > 0) {
        text += fmt::format(", {} to mark", to_mark);
    }
    if (waiting > to_mark) {
        text += fmt::format(", {} to review", waiting - to_mark);
    }
    if (!scores.empty()) {
        const double median = (scores[(scores.size() - 1) / 2] + scores[scores.size() / 2]) / 2;
        text += "; median " + out_of(std::round(100 * median) / 100, report.sheets.front().grade.max_score);
    }
    return text;
}

std::string tally_promises(const Report& report) {
    const auto those = [&](Status status) {
        return std::ranges::count(report.sheets, status,
                                  [](const Sheet& sheet) { return sheet.promise.value().status; });
    };
    return fmt::format("{}: {} as promised, {} not, {} could not be judged, {} skipped",
                       counted(report.sheets.size(), "submission"), those(Status::passed),
                       those(Status::failed), those(Status::error), those(Status::skipped));
}

} // namespace

std::string place_of(const Diff& diff) {
    if (diff.is_binary) {
        return fmt::format("{}, byte {}, counting from 0, in hex", diff.subject, diff.column);
    }
    return fmt::format("{}, line {}, column {}", diff.subject, diff.line, diff.column);
}

std::string diff_text(const Diff& diff, const TerminalStyle& style) {
    std::size_t digits = 1;
    for (const DiffRow& row : diff.rows) {
        digits = std::max({digits, std::to_string(row.expected.value_or(DiffLine{}).number).size(),
                           std::to_string(row.actual.value_or(DiffLine{}).number).size()});
    }
    const std::size_t columns = std::max(style.width, digits + 20) - (digits + 5);
    std::string text = clipped(place_of(diff) + " (- expected, + got)", style.width) + "\n";
    const auto show = [&](char sign, const DiffLine& whole) {
        const DiffLine line = narrowed(whole, columns);
        const std::string words = clipped(line.before + line.fault + line.after, columns);
        const std::string numbered =
            fmt::format("{} {:>{}} |{}{}", sign, line.number, digits, words.empty() ? "" : " ", words);
        text +=
            (sign == ' ' ? numbered : coloured(style, sign == '-' ? Colour::green : Colour::red, numbered)) +
            "\n";
        return fit(line.before).columns;
    };
    bool is_first = true;
    for (const DiffRow& row : diff.rows) {
        if (row.expected && !row.matches) {
            show('-', *row.expected);
        }
        const std::size_t lead = row.actual ? show(row.matches ? ' ' : '+', *row.actual) : 0;
        if (!row.matches && std::exchange(is_first, false) && row.expected && row.actual) {
            text += fmt::format("  {:{}} | {:>{}}\n", "", digits, '^', lead + 1);
        }
    }
    return text;
}

std::string diff_text(const TestEvidence& result, const TerminalStyle& style) {
    const std::optional<Diff>& diff = result.why().diff;
    return diff ? diff_text(*diff, style) : "";
}

std::string remarks_on(const TestEvidence& result) {
    std::string text;
    if (result.near_limit && result.verdict == Verdict::ok) {
        text += fmt::format(" (close to its {} limit)", name_of(*result.near_limit));
    }
    if (result.first_try) {
        text += fmt::format(" (run again alone, after {})", name_of(result.first_try->verdict));
    }
    if (result.shared) {
        text += " (shared with an identical submission)";
    }
    return result.reused ? text + " (reused)" : text;
}

std::string out_of(double points, double most) {
    if (most == 0) {
        return fmt::format("{}", points);
    }
    return fmt::format("{} of {}", points, most);
}

std::string points_of(const TestResult& result) {
    const double most = rounded(result.max_points);
    if (result.counting == Counting::extra && result.status != Status::error) {
        return fmt::format("+{}", rounded(result.points));
    }
    if (result.status != Status::error) {
        return out_of(net_points(result), most);
    }
    return most == 0 ? "?" : fmt::format("? of {}", most);
}

std::string totals_of(const Report& report) {
    constexpr std::array tallies{tally_tests, tally_grades, tally_promises};
    const bool stopped = !report.complete() && report.kind != Report::Kind::verify;
    return tallies[static_cast<std::size_t>(report.kind)](report) + (stopped ? "; stopped early" : "");
}

} // namespace usbox

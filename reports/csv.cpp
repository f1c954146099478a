#include "reports/csv.hpp"

#include "harness/text/formulas.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

std::string number_cell(std::optional<double> value) {
    return value ? fmt::format("{}", *value) : "";
}

// Each entry's points by its place in the suite. A penalty's are negative, and a missing mark has none.
std::map<std::size_t, std::optional<double>> points_by_entry(const Report& report, const Sheet& sheet) {
    std::map<std::size_t, std::optional<double>> points;
    for (const Subtotal& entry : subtotals(report.work_of(sheet))) {
        std::optional<double>& own = points[entry.results.front().entry];
        if (entry.points) {
            own = *entry.points - entry.deduction;
        }
    }
    for (const TestResult& mark : sheet.marks) {
        std::optional<double>& own = points[mark.entry];
        if (mark.status == Status::passed) {
            own = rounded(mark.points);
        }
    }
    return points;
}

} // namespace

std::string text_cell(std::string_view plain) {
    std::string text = guard_formulas(plain);
    if (text.find_first_of(",;\"") == std::string::npos) {
        return text;
    }
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(::csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    return quoted;
}

std::string grades_csv(const Report& report) {
    std::vector<std::string> header{"id",        "name",         "score",       "max_score",
                                    "raw_score", "late_penalty", "needs_review"};
    const bool has_adjustments = std::ranges::count(report.overrides.columns, "adjust") > 0;
    if (has_adjustments) {
        header.emplace_back("adjust");
    }
    if (!report.sheets.empty()) {
        for (const auto& [entry, points] : points_by_entry(report, report.sheets.front())) {
            header.push_back(text_cell(visible_line(report.entries[entry])));
        }
    }
    const auto has_late_days = [](const Sheet& sheet) { return sheet.grade.late_days.has_value(); };
    const bool shows_late_days = std::ranges::any_of(report.sheets, has_late_days);
    const std::size_t columns_before_late_days = header.size();
    if (shows_late_days) {
        header.insert(header.end(), {"late_days_used", "late_days_left"});
    }
    std::string text = fmt::format("{}{},notes\r\n", byte_order_mark, fmt::join(header, ","));
    for (const Sheet& sheet : report.sheets) {
        const Grade& grade = sheet.grade;
        std::vector<std::string> row{
            text_cell(sheet.id),          text_cell(sheet.name),
            number_cell(grade.score),     grade.max_score > 0 ? number_cell(grade.max_score) : "",
            number_cell(grade.raw_score), grade.score ? number_cell(grade.penalty) : "",
            grade.score ? "no" : "yes"};
        if (has_adjustments) {
            row.push_back(number_cell(grade.adjustment));
        }
        // Where the tests give no raw score, a 0 here would be no more than a guess.
        if (grade.raw_score || grade.awaits_marks) {
            for (const auto& [entry, points] : points_by_entry(report, sheet)) {
                row.push_back(number_cell(points));
            }
        }
        row.resize(columns_before_late_days);
        if (grade.score && grade.late_days) {
            row.push_back(std::to_string(grade.late_days->used));
            row.push_back(std::to_string(grade.late_days->left));
        }
        row.resize(header.size());
        text += fmt::format("{},{}\r\n", fmt::join(row, ","),
                            text_cell(fmt::format("{}", fmt::join(sheet.findings.texts(), " | "))));
    }
    return text;
}

} // namespace usbox

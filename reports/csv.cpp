#include "reports/csv.hpp"

#include "harness/text/strings.hpp"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

bool starts_a_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\"");
    return first != std::string_view::npos &&
           std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

std::string text_cell(std::string text) {
    if (starts_a_formula(trim(text))) {
        text.insert(0, "'");
    }
    // Where Excel splits at semicolons, quotes do not protect a later cell's contents.
    for (auto at = text.find(';'); at != std::string::npos; at = text.find(';', at + 1)) {
        if (starts_a_formula(std::string_view(text).substr(at + 1))) {
            text.insert(text.find_first_of("=+-@", at), "'");
        }
    }
    if (text.find_first_of(",;\"") == std::string::npos) {
        return text;
    }
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(::csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    return quoted;
}

std::string number_cell(std::optional<double> value) {
    return value ? fmt::format("{}", *value) : "";
}

} // namespace

std::string grades_csv(const Report& report) {
    std::vector<std::string> header{"id",        "name",         "score",       "max_score",
                                    "raw_score", "late_penalty", "needs_review"};
    if (!report.sheets.empty()) {
        for (const Subtotal& entry : subtotals(report.sheets.front())) {
            header.push_back(text_cell(visible_line(report.entries[entry.results.front().entry])));
        }
    }
    std::string text = fmt::format("{}{},notes\r\n", byte_order_mark, fmt::join(header, ","));
    for (const Sheet& sheet : report.sheets) {
        const Grade& grade = sheet.grade;
        std::vector<std::string> row{
            text_cell(sheet.id),          text_cell(sheet.name),
            number_cell(grade.score),     grade.max_score > 0 ? number_cell(grade.max_score) : "",
            number_cell(grade.raw_score), grade.score ? number_cell(grade.penalty) : "",
            grade.score ? "no" : "yes"};
        // Without a raw score, a 0 here would be no more than a guess.
        if (grade.raw_score) {
            for (const Subtotal& entry : subtotals(report.work_of(sheet))) {
                row.push_back(number_cell(entry.points));
            }
        }
        row.resize(header.size());
        text += fmt::format("{},{}\r\n", fmt::join(row, ","),
                            text_cell(fmt::format("{}", fmt::join(sheet.findings.texts(), " | "))));
    }
    return text;
}

} // namespace usbox

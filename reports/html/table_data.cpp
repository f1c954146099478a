#include "reports/html/table_data.hpp"

#include "harness/text/strings.hpp"

#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::html {
namespace {

std::string texts_json(std::span<const std::string> texts, Pool& pool) {
    std::vector<Pool::Number> numbers;
    numbers.reserve(texts.size());
    for (const std::string& text : texts) {
        numbers.push_back(pool.add_name(text));
    }
    return fmt::format("[{}]", fmt::join(numbers, ","));
}

// [separator, [heading, ...], [[subject, [cell, ...]], ...]]
std::string table_json(const CsvLayout& table, Pool& pool) {
    std::vector<std::string> rows;
    rows.reserve(table.rows.size());
    for (const CsvRow& row : table.rows) {
        const Pool::Number subject = pool.add_name(row.subject);
        rows.push_back(fmt::format("[{},{}]", subject, texts_json(row.cells, pool)));
    }
    const Pool::Number separator = pool.add_name(std::string(1, table.separator));
    return fmt::format("[{},{},[{}]]", separator, texts_json(table.headings, pool), fmt::join(rows, ","));
}

// [name, most, is extra, description], ...
std::string entries_json(const Report& report, Pool& pool) {
    std::vector<std::string> entries;
    for (const TestResult& mark : report.sheets.front().marks) {
        const Pool::Number name = pool.add_name(visible_line(mark.name));
        entries.push_back(fmt::format("[{},{},{},{}]", name, rounded(mark.stake),
                                      mark.counting == Counting::extra,
                                      pool.add_name(report.info_of(mark).description)));
    }
    return fmt::format("{}", fmt::join(entries, ","));
}

} // namespace

std::string table_data(const Report& report, Pool& pool) {
    if (report.kind != Report::Kind::grade || report.sheets.empty()) {
        return "null";
    }
    const std::string entries = entries_json(report, pool);
    const std::string marks = table_json(report.marks, pool);
    const std::string overrides = table_json(report.overrides, pool);
    return fmt::format(R"({{"run":"{}","entries":[{}],"marks":{},"overrides":{}}})",
                       report.started.time_since_epoch().count(), entries, marks, overrides);
}

} // namespace usbox::html

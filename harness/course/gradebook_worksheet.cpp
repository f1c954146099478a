#include "harness/course/gradebook_worksheet.hpp"

#include "harness/text/pattern.hpp"

#include <algorithm>
#include <vector>

namespace usbox {
namespace {

using Places = std::vector<std::size_t>;

std::optional<std::size_t> english_time_column(const Table& table) {
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        const std::string letters = squeezed(table.header()[column].text);
        if (letters.starts_with("lastmodified") && letters.find("submission") != std::string::npos) {
            return column;
        }
    }
    return std::nullopt;
}

// Most translations keep the form of "Last modified (submission)" and "Last modified (grade)".
Places bracketed_columns(const Table& table) {
    Places columns;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        const std::string& header = table.header()[column].text;
        if (header.ends_with(')') || header.ends_with("）")) {
            columns.push_back(column);
        }
    }
    return columns;
}

// Those in which each cell has a year and a time of day, or else Moodle's "-" for no time.
Places columns_of_times(const Table& table) {
    static const BytePattern time(R"('?-|.*\d{4}.*\d[:.h]\d\d.*)");
    Places columns;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        const auto has_time = [&](const Row& row) { return time.match(row[column].text).has_value(); };
        if (std::ranges::all_of(table.rows(), has_time)) {
            columns.push_back(column);
        }
    }
    return columns;
}

// The submission's and the grade's, or nothing. Each is in a worksheet's last four columns.
Places translated_time_columns(const Table& table) {
    constexpr std::size_t last_few = 4;
    const auto is_too_early = [&](std::size_t column) { return column + last_few < table.header().size(); };
    if (Places columns = bracketed_columns(table); columns.size() == 2) {
        return columns;
    }
    Places columns = columns_of_times(table);
    std::erase_if(columns, is_too_early);
    return columns.size() == 2 ? columns : Places{};
}

} // namespace

WorksheetColumns find_worksheet_columns(const Table& table) {
    WorksheetColumns columns{.submitted = english_time_column(table),
                             .comments = table.column("feedback comments")};
    if (columns.submitted) {
        return columns;
    }
    const Places times = translated_time_columns(table);
    if (times.empty()) {
        return columns;
    }
    columns.submitted = times.front();
    const bool one_column_follows = times.back() + 2 == table.header().size();
    if (one_column_follows && !table.header().back().text.empty()) {
        columns.comments = times.back() + 1;
    }
    return columns;
}

} // namespace usbox

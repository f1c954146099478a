#include "harness/course/marks_table.hpp"

#include "harness/course/staff_cells.hpp"
#include "harness/model/exact.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <utf8proc.h>

namespace usbox {
namespace {

std::string comment_column(const ManualEntry& entry) {
    return entry.name + " comment";
}

std::vector<std::string> columns_for(std::span<const ManualEntry> entries) {
    std::vector<std::string> columns{"id", "name"};
    for (const ManualEntry& entry : entries) {
        columns.push_back(entry.name);
        columns.push_back(comment_column(entry));
    }
    return columns;
}

// Where one entry's cells are in each row.
struct EntryColumns {
    std::optional<std::size_t> mark;
    std::optional<std::size_t> comment;
};

std::optional<Points> read_mark(const Cell& cell, const ManualEntry& entry, Diagnostics& diagnostics) {
    const std::optional<Points> points = read_points_in(cell, "a mark", diagnostics);
    if (points && exact(*points) > exact(entry.most)) {
        diagnostics.error(cell.mark, fmt::format("the mark {} is above the {} that {} is out of", cell.text,
                                                 rounded(entry.most), quote(entry.name)));
    }
    return points;
}

bool is_utf8(std::string_view bytes) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    return ::utf8proc_decompose(data, std::ssize(bytes), nullptr, 0, UTF8PROC_STABLE) >= 0;
}

std::string read_comment(const Cell& cell, Diagnostics& diagnostics) {
    // The student would read \xe9 where staff wrote a letter.
    if (!is_utf8(cell.text)) {
        diagnostics.error(cell.mark, "this comment is not in UTF-8; save the table as \"CSV UTF-8\"");
    }
    return text_in(cell);
}

bool is_blank(const HandMark& mark) {
    return !mark.points && mark.comment.empty();
}

} // namespace

void check_manual_names(std::span<const ManualEntry> entries) {
    std::map<std::string, std::string> by_key;
    for (const std::string& column : columns_for(entries)) {
        if (squeezed(column).empty()) {
            throw InputError(fmt::format("error: the manual entry {} needs a letter or a digit in its name",
                                         quote(column)));
        }
        if (const auto [first, is_new] = by_key.emplace(squeezed(column), column); !is_new) {
            throw InputError(fmt::format("error: the marks would have the columns {} and {}, which count as "
                                         "the same; rename the manual entry",
                                         quote(first->second), quote(column)));
        }
    }
}

std::vector<MarksRow> read_marks(const Table& table, std::span<const ManualEntry> entries,
                                 Diagnostics& diagnostics) {
    const std::vector<std::string> names = columns_for(entries);
    table.check_columns(std::vector<std::string_view>(names.begin(), names.end()), diagnostics);
    if (!table.column("id")) {
        diagnostics.fail(table.header().front().mark, "there is no id column");
    }
    std::vector<EntryColumns> columns;
    for (const ManualEntry& entry : entries) {
        columns.push_back({.mark = table.column(entry.name), .comment = table.column(comment_column(entry))});
    }

    std::vector<MarksRow> rows;
    for (const Row& cells : table.rows()) {
        const Cell id = line_called(table, cells, "id");
        MarksRow row{.id = id.text, .name = line_called(table, cells, "name").text, .mark = id.mark};
        for (std::size_t index = 0; index < entries.size(); ++index) {
            HandMark& mark = row.marks.emplace_back();
            if (const std::optional<std::size_t> column = columns[index].mark) {
                mark.points = read_mark(cells[*column], entries[index], diagnostics);
            }
            if (const std::optional<std::size_t> column = columns[index].comment) {
                mark.comment = read_comment(cells[*column], diagnostics);
            }
        }
        if (std::ranges::all_of(row.marks, is_blank)) {
            continue;
        }
        if (row.id.empty()) {
            diagnostics.error(id.mark, "this row has no id");
        } else {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

} // namespace usbox

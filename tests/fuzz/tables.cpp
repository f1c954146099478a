// Uses each input twice: as a file, which must be refused by name or read consistently, and as the cells of a
// gradebook, which must be read back exactly and must change only where a score is written.

#include "harness/course/table.hpp"
#include "harness/text/strings.hpp"
#include "tests/fuzz/fuzz.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace usbox {
namespace {

using Grid = std::vector<std::vector<std::string>>;

constexpr std::string_view separators = ",;\t";

bool is_separator(char byte) {
    return separators.find(byte) != std::string_view::npos;
}

std::size_t count_filled(const Row& row) {
    return row.size() - static_cast<std::size_t>(std::ranges::count(row, "", &Cell::text));
}

// A line ends with LF, CRLF or CR.
std::size_t count_line_ends(std::string_view text) {
    std::size_t count = 0;
    char previous = 0;
    for (const char byte : text) {
        if (byte == '\r' || (byte == '\n' && previous != '\r')) {
            ++count;
        }
        previous = byte;
    }
    return count;
}

// Each cell lies after the last, on the line that it names. One without quotes holds just its own bytes.
void check_places(const Table& table, std::string_view file) {
    std::vector<Row> rows = table.rows();
    rows.insert(rows.begin(), table.header());
    std::size_t previous_end = 0;
    for (const Row& row : rows) {
        for (const Cell& cell : row) {
            require(previous_end <= cell.begin && cell.begin <= cell.end && cell.end <= file.size());
            previous_end = cell.end;
            const std::string_view bytes = file.substr(cell.begin, cell.end - cell.begin);
            if (bytes.find('"') == std::string_view::npos) {
                require(cell.text == trim(bytes));
                require(cell.text.find(table.separator()) == std::string::npos);
            }
            if (!cell.text.empty()) {
                require(cell.mark.line == count_line_ends(file.substr(0, cell.begin)));
            }
        }
    }
}

void check_as_file(std::string_view file) {
    try {
        const Table table("fuzz.csv", file);
        require(count_filled(table.header()) >= 2);
        for (const Row& row : table.rows()) {
            require(row.size() >= table.header().size());
            require(count_filled(row) > 0);
        }
        require(table.with_cells(0, {}) == file);
        // The places in a UTF-16 file are those of its translation.
        const bool is_utf16 = file.starts_with("\xff\xfe") || file.starts_with("\xfe\xff");
        if (!is_utf16) {
            check_places(table, file);
        }
    } catch (const InputError& error) {
        require(std::string_view(error.what()).starts_with("fuzz.csv:"));
    }
}

// A header, and rows of an id and two cells. NUL, which no text holds, parts the cells of the input.
Grid make_gradebook(std::string_view input) {
    Grid grid{{"id", "name", "score"}};
    while (!input.empty()) {
        std::vector<std::string> row{std::to_string(grid.size())};
        while (row.size() < grid.front().size()) {
            const std::string_view cell = input.substr(0, input.find('\0'));
            row.emplace_back(trim(cell));
            input.remove_prefix(std::min(cell.size() + 1, input.size()));
        }
        grid.push_back(std::move(row));
    }
    return grid;
}

std::string quoted_if_needed(const std::string& text) {
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (const char byte : text) {
        quoted.append(byte == '"' ? 2 : 1, byte);
    }
    return quoted + '"';
}

std::string save(const Grid& grid, char separator, std::string_view line_end) {
    std::string file;
    for (const auto& row : grid) {
        for (const std::string& text : row) {
            file += quoted_if_needed(text);
            file += separator;
        }
        file.pop_back();
        file += line_end;
    }
    return file;
}

bool holds(const Table& table, const Grid& grid) {
    const auto has_texts = [](const Row& row, const std::vector<std::string>& texts) {
        return std::ranges::equal(row, texts, {}, &Cell::text);
    };
    return has_texts(table.header(), grid.front()) &&
           std::equal(table.rows().begin(), table.rows().end(), grid.begin() + 1, grid.end(), has_texts);
}

void check_as_cells(std::string_view input) {
    constexpr std::array line_ends{"\n", "\r\n"};
    const char separator = separators[input.size() % separators.size()];
    // Cells full of another separator could make a second, larger table, and nothing says which is meant.
    std::string cells(input);
    std::ranges::replace_if(cells, is_separator, separator);
    Grid grid = make_gradebook(cells);
    const Table table("fuzz.csv", save(grid, separator, line_ends[input.size() % line_ends.size()]));
    require(table.separator() == separator);
    require(holds(table, grid));
    if (table.rows().empty()) {
        return;
    }

    const std::size_t row = table.rows().size() / 2;
    const std::size_t column = table.column("Score").value();
    grid[row + 1].back() = "1,5";
    require(holds(Table("fuzz.csv", table.with_cells(column, {{row, "1,5"}})), grid));
}

} // namespace

void fuzz(std::string_view input) {
    check_as_file(input);
    check_as_cells(input);
}

} // namespace usbox

#pragma once

// CSV as spreadsheets save it: with commas, semicolons or tabs, in UTF-8, UTF-16 with a BOM or any
// one-byte encoding, with title rows and empty rows.

#include "harness/model/points.hpp"
#include "harness/model/units.hpp"
#include "harness/text/diagnostics.hpp"

#include <map>
#include <vector>

#include <bit>

namespace usbox {

struct Cell {
    std::string text;      // Without the blanks around it.
    std::size_t begin = 0; // Its bytes in the file, with any quotes.
    std::size_t end = 0;
    Mark mark;
};
using Row = std::vector<Cell>;

class Table {
public:
    static constexpr Bytes max_size = mebibytes(32);

    // Throws InputError.
    Table(std::string file, std::string_view bytes);

    [[nodiscard]] const Row& header() const { return header_; }
    // Those below the header that are not empty. Each has at least the header's width.
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] char separator() const { return separator_; }
    // Letter case, spaces, - and _ do not count.
    [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
    // Reports columns that are not among `names`, repeated ones, and cells beyond the header's width.
    void check_columns(std::span<const std::string_view> names, Diagnostics& diagnostics) const;

    [[nodiscard]] Diagnostics diagnostics() const { return {file_, text_}; }
    // The file as it was, but for the cells of one column, given by row.
    [[nodiscard]] std::string with_cells(std::size_t column,
                                         const std::map<std::size_t, std::string>& texts) const;

private:
    std::string file_;
    std::optional<std::endian> utf16_; // Its byte order, if the file is in UTF-16.
    std::string text_;
    char separator_ = ',';
    Row header_;
    std::vector<Row> rows_;
};

// Letters and digits only, in lower case.
std::string squeezed(std::string_view name);
// With a decimal point or a decimal comma.
// A spreadsheet's formula gives up to fifteen digits, so this rounds to nine decimals.
std::optional<Points> parse_cell_number(std::string_view text);

} // namespace usbox

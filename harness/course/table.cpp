#include "harness/course/table.hpp"

#include "harness/text/strings.hpp"
#include "harness/text/utf16.hpp"

#include <algorithm>
#include <utility>

#include <csv.h>
#include <fmt/core.h>

namespace usbox {
namespace {

// Enough to see which separator makes a table.
constexpr std::size_t sample_size = 65536;

std::size_t filled(const Row& row) {
    return row.size() - static_cast<std::size_t>(std::ranges::count(row, "", &Cell::text));
}

// libcsv is fed byte by byte, which tells where each cell lies.
class Splitter {
public:
    Splitter(std::string_view text, char separator) {
        csv_parser parser{};
        ::csv_init(&parser, CSV_REPALL_NL);
        ::csv_set_delim(&parser, static_cast<unsigned char>(separator));
        begin_ = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
        for (at_ = begin_; at_ < text.size(); ++at_) {
            const bool ends_line =
                text[at_] == '\n' || (text[at_] == '\r' && !text.substr(at_).starts_with("\r\n"));
            if (ends_line) {
                next_ = {.line = next_.line + 1};
            } else {
                ++next_.column;
            }
            ::csv_parse(&parser, &text[at_], 1, end_cell, end_row, this);
        }
        ::csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
        if (::csv_fini(&parser, end_cell, end_row, this) != 0) {
            unclosed = mark_;
        }
        ::csv_free(&parser);
    }

    std::vector<Row> rows;
    std::optional<Mark> unclosed;

private:
    static void end_cell(void* bytes, std::size_t size, void* self) {
        auto& splitter = *static_cast<Splitter*>(self);
        splitter.row_.push_back({.text = std::string(trim({static_cast<const char*>(bytes), size})),
                                 .begin = splitter.begin_,
                                 .end = splitter.at_,
                                 .mark = splitter.mark_});
        splitter.begin_next();
    }

    static void end_row(int /*terminator*/, void* self) {
        auto& splitter = *static_cast<Splitter*>(self);
        if (filled(splitter.row_) > 0) {
            splitter.rows.push_back(std::move(splitter.row_));
        }
        splitter.row_.clear();
        splitter.begin_next();
    }

    void begin_next() {
        begin_ = at_ + 1;
        mark_ = next_;
    }

    Row row_;
    std::size_t at_ = 0;
    std::size_t begin_ = 0;
    Mark mark_;
    Mark next_;
};

// A title has one cell, or far fewer than the rows below it.
std::vector<Row>::iterator find_header(std::vector<Row>& rows) {
    const auto widest = std::ranges::max_element(rows, {}, filled);
    return std::ranges::find_if(
        rows, [&](const Row& row) { return filled(row) >= 2 && 2 * filled(row) > filled(*widest); });
}

// How much of a table the text makes: how many rows are split from its header on, and that header's cells.
std::pair<std::size_t, std::size_t> table_extent(std::string_view text, char separator) {
    std::vector<Row> rows = Splitter(text, separator).rows;
    const auto header = find_header(rows);
    if (header == rows.end()) {
        return {};
    }
    const auto split_rows = std::count_if(header, rows.end(), [](const Row& row) { return row.size() > 1; });
    return {split_rows, filled(*header)};
}

// A comma loses a tie, since it is the likeliest of the three to be part of a cell.
char find_separator(std::string_view text) {
    return std::ranges::max({'\t', ';', ','}, {}, [&](char separator) {
        return table_extent(text.substr(0, sample_size), separator);
    });
}

} // namespace

std::string squeezed(std::string_view name) {
    std::string letters = ascii_lower(name);
    std::erase_if(letters, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; });
    return letters;
}

std::optional<Points> parse_cell_number(std::string_view text) {
    std::string number(text);
    std::ranges::replace(number, ',', '.');
    constexpr std::size_t most_decimals = 9;
    const std::size_t point = number.find('.');
    if (point == std::string::npos || number.size() - point - 1 <= most_decimals) {
        return parse_points(number);
    }
    const std::string surplus = number.substr(point + 1 + most_decimals);
    if (surplus.find_first_not_of("0123456789") != std::string::npos) {
        return std::nullopt;
    }
    number.resize(number.size() - surplus.size());
    std::optional<Points> points = parse_points(number);
    if (points && surplus.front() >= '5') {
        ++points->numerator;
    }
    return points;
}

Table::Table(std::string file, std::string_view bytes) : file_(std::move(file)), text_(bytes) {
    utf16_ = utf16_order(bytes);
    if (utf16_) {
        auto converted = utf16_to_utf8(text_, *utf16_);
        if (!converted) {
            throw InputError(fmt::format("{}: error: it starts as UTF-16, but is damaged; save it again",
                                         visible_line(file_)));
        }
        text_ = std::move(*converted);
    }
    if (text_.find('\0') != std::string::npos) {
        throw InputError(fmt::format("{}: error: this is not text; save it as CSV, not as a workbook",
                                     visible_line(file_)));
    }
    separator_ = find_separator(text_);
    Splitter splitter(text_, separator_);
    if (splitter.unclosed) {
        diagnostics().fail(*splitter.unclosed, "a quote opens here and never closes");
    }
    const auto header = find_header(splitter.rows);
    if (header == splitter.rows.end()) {
        diagnostics().fail(
            {}, "expected a header with at least two columns, separated by commas, semicolons or tabs");
    }
    header_ = std::move(*header);
    rows_.assign(std::make_move_iterator(header + 1), std::make_move_iterator(splitter.rows.end()));
    if (rows_.size() * header_.size() > max_size.count / 4) {
        diagnostics().fail({}, fmt::format("the table has more than {} cells", max_size.count / 4));
    }
    for (Row& row : rows_) {
        const Cell missing{.begin = row.back().end, .end = row.back().end, .mark = row.back().mark};
        row.resize(std::max(row.size(), header_.size()), missing);
    }
}

std::optional<std::size_t> Table::column(std::string_view name) const {
    const auto found =
        std::ranges::find(header_, squeezed(name), [](const Cell& cell) { return squeezed(cell.text); });
    return found != header_.end() ? std::optional<std::size_t>(found - header_.begin()) : std::nullopt;
}

void Table::check_columns(std::span<const std::string_view> names, Diagnostics& diagnostics) const {
    for (std::size_t index = 0; index < header_.size(); ++index) {
        const Cell& cell = header_[index];
        if (!cell.text.empty() && std::ranges::count(names, squeezed(cell.text), squeezed) == 0) {
            diagnostics.error(cell.mark,
                              fmt::format("unknown column {}{}", quote(cell.text), advice(cell.text, names)));
        } else if (!cell.text.empty() && column(cell.text) != index) {
            diagnostics.error(cell.mark, fmt::format("the column {} is repeated", quote(cell.text)));
        }
    }
    for (const Row& row : rows_) {
        for (std::size_t index = 0; index < row.size(); ++index) {
            if (!row[index].text.empty() && (index >= header_.size() || header_[index].text.empty())) {
                diagnostics.error(
                    row[index].mark,
                    "this cell has no column; put quotes around a value that holds the separator");
            }
        }
    }
}

std::string Table::with_cells(std::size_t column, const std::map<std::size_t, std::string>& texts) const {
    std::string result;
    std::size_t copied = 0;
    for (const auto& [index, text] : texts) {
        const Row& row = rows_[index];
        const Cell& cell = row[column];
        result.append(text_, copied, cell.begin - copied);
        // A short row lacks the separators before the cell.
        for (std::size_t before = column; before > 0 && row[before].begin == row[before - 1].end; --before) {
            result += separator_;
        }
        const bool quoted = text.find(separator_) != std::string::npos ||
                            text_.substr(cell.begin, cell.end - cell.begin).starts_with('"');
        result += quoted ? fmt::format("\"{}\"", text) : text;
        copied = cell.end;
    }
    result.append(text_, copied);
    return utf16_ ? utf8_to_utf16(result, *utf16_) : result;
}

} // namespace usbox

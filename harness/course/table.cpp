#include "harness/course/table.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <locale>
#include <utility>

#include <csv.h>
#include <fmt/core.h>

namespace usbox {
namespace {

// Enough to see which separator makes a table.
constexpr std::size_t sample_size = 65536;

// Unlike iconv, this loads no module of the host's, which a static program could not rely on.
const auto& utf16_codec() {
    return std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
}

std::optional<std::string> from_utf16(std::string_view bytes, std::endian order) {
    const std::size_t high = order == std::endian::big ? 0 : 1;
    std::u16string units;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) << 8 |
                                       static_cast<unsigned char>(bytes[at + 1 - high]));
    }
    std::u8string text(3 * units.size(), 0);
    std::mbstate_t state{};
    const char16_t* read = nullptr;
    char8_t* written = nullptr;
    utf16_codec().out(state, units.data(), units.data() + units.size(), read, text.data(),
                      text.data() + text.size(), written);
    const bool has_read_all = std::cmp_equal(2 * (read - units.data()), bytes.size());
    if (!has_read_all) {
        return std::nullopt;
    }
    return std::string(text.data(), written);
}

std::string to_utf16(std::string_view bytes, std::endian order) {
    const std::u8string text(bytes.begin(), bytes.end());
    std::u16string units(text.size(), 0);
    std::mbstate_t state{};
    const char8_t* read = nullptr;
    char16_t* written = nullptr;
    utf16_codec().in(state, text.data(), text.data() + text.size(), read, units.data(),
                     units.data() + units.size(), written);
    const int first = order == std::endian::big ? 8 : 0;
    std::string converted;
    for (const char16_t unit : std::u16string_view(units.data(), written)) {
        converted += {static_cast<char>(unit >> first), static_cast<char>(unit >> (8 - first))};
    }
    return converted;
}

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

// How much of a table the text makes: the header's cells, times the rows that are split too.
std::size_t table_area(std::string_view text, char separator) {
    std::vector<Row> rows = Splitter(text, separator).rows;
    const auto header = find_header(rows);
    if (header == rows.end()) {
        return 0;
    }
    const auto split_rows = std::count_if(header, rows.end(), [](const Row& row) { return row.size() > 1; });
    return filled(*header) * static_cast<std::size_t>(split_rows);
}

char find_separator(std::string_view text) {
    return std::ranges::max({',', ';', '\t'}, {}, [&](char separator) {
        return table_area(text.substr(0, sample_size), separator);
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
    return parse_points(number);
}

Table::Table(std::string file, std::string_view bytes) : file_(std::move(file)), text_(bytes) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        utf16_ = bytes.front() == '\xff' ? std::endian::little : std::endian::big;
        auto converted = from_utf16(text_, *utf16_);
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
    return utf16_ ? to_utf16(result, *utf16_) : result;
}

} // namespace usbox

#include "harness/course/staff_cells.hpp"

#include "harness/course/roster.hpp"
#include "harness/model/names.hpp"
#include "harness/text/formulas.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

// `digits` is the cell's text without any sign.
std::optional<Points> read_digits(const Cell& cell, std::string_view digits, std::string_view expected,
                                  Diagnostics& diagnostics) {
    const std::optional<Points> points = parse_cell_number(digits);
    const std::size_t comma = digits.find(',');
    if (!points) {
        diagnostics.error(cell.mark, fmt::format("expected {}, but found {}", expected, quote(cell.text)));
    } else if (comma != std::string_view::npos && comma + 4 == digits.size()) {
        diagnostics.error(
            cell.mark,
            fmt::format("the comma in {} could mark thousands or decimals; write it with a point, or without",
                        quote(cell.text)));
    }
    return points;
}

// Persian, Indic scripts and emoji are spelled with the two zero-width joiners, which hide nothing.
std::string visible_prose(std::string_view text) {
    constexpr std::string_view non_joiner = "\u200c";
    constexpr std::string_view joiner = "\u200d";
    std::string prose;
    std::size_t copied = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view next = text.substr(at, joiner.size());
        if (next == joiner || next == non_joiner) {
            prose.append(visible(text.substr(copied, at - copied))).append(next);
            copied = at + next.size();
        }
    }
    return prose + visible(text.substr(copied));
}

} // namespace

std::string text_in(const Cell& cell) {
    std::string text;
    for (std::size_t at = 0; at < cell.text.size(); ++at) {
        if (cell.text[at] != '\r') {
            text += cell.text[at];
        } else if (cell.text.compare(at, 2, "\r\n") != 0) {
            text += '\n';
        }
    }
    return unguard_formulas(visible_prose(text));
}

Cell line_called(const Table& table, const Row& row, std::string_view name) {
    Cell cell = cell_called(table, row, name);
    cell.text = unguard_formulas(cell.text);
    return cell;
}

std::optional<Points> read_points_in(const Cell& cell, std::string_view what, Diagnostics& diagnostics) {
    if (cell.text.empty()) {
        return std::nullopt;
    }
    return read_digits(cell, cell.text, fmt::format("{} such as 7.5", what), diagnostics);
}

std::optional<SignedPoints> read_signed_points_in(const Cell& cell, Diagnostics& diagnostics) {
    if (cell.text.empty()) {
        return std::nullopt;
    }
    std::string_view digits = cell.text;
    bool is_negative = false;
    // Word processors turn a hyphen into a minus sign or an en dash.
    for (const std::string_view sign : name_list("+", "-", "\u2212", "\u2013")) {
        if (digits.starts_with(sign)) {
            is_negative = sign != "+";
            digits = trim(digits.substr(sign.size()));
            break;
        }
    }
    const std::optional<Points> size = read_digits(cell, digits, "points such as 2 or -1.5", diagnostics);
    if (!size) {
        return std::nullopt;
    }
    return SignedPoints{.size = *size, .is_negative = is_negative};
}

} // namespace usbox

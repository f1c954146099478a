#include "harness/course/rulings.hpp"

#include "harness/model/names.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Reads a table with an id column, one line for each id.
template <typename Line, typename Read>
std::map<std::string, Line> read_lines(const Table& table, std::span<const std::string_view> columns,
                                       Read read) {
    Diagnostics diagnostics = table.diagnostics();
    table.check_columns(columns, diagnostics);
    if (!table.column("id")) {
        diagnostics.fail(table.header().front().mark, "there is no id column");
    }
    std::map<std::string, Line> lines;
    std::map<std::string, std::size_t> first_lines;
    for (const Row& row : table.rows()) {
        const auto cell = [&](std::string_view name) {
            const auto column = table.column(name);
            return column ? row[*column] : Cell{};
        };
        const Cell id = cell("id");
        const std::string key = id_key(visible_line(id.text));
        if (id.text.empty()) {
            diagnostics.error(id.mark, "this row has no id");
        } else if (const auto [first, is_new] = first_lines.emplace(key, id.mark.line + 1); !is_new) {
            diagnostics.error(id.mark, fmt::format("the id {} is repeated; it is first on line {}",
                                                   quote(id.text), first->second));
        } else {
            lines[key] = read(cell, diagnostics);
            lines[key].id = visible_line(id.text);
        }
    }
    diagnostics.raise();
    return lines;
}

std::optional<Points> read_score(const Cell& cell, Diagnostics& diagnostics) {
    const auto score = parse_cell_number(cell.text);
    const std::size_t comma = cell.text.find(',');
    if (score && comma != std::string::npos && comma + 4 == cell.text.size()) {
        diagnostics.error(
            cell.mark,
            fmt::format("the comma in {} could mark thousands or decimals; write it with a point, or without",
                        quote(cell.text)));
    } else if (!score && !cell.text.empty()) {
        diagnostics.error(cell.mark,
                          fmt::format("expected a score such as 7.5, but found {}", quote(cell.text)));
    }
    return score;
}

} // namespace

std::string id_key(std::string_view id) {
    id.remove_prefix(id.starts_with('#') ? 1 : 0);
    const std::size_t digits = std::min(id.find_first_not_of("0123456789"), id.size());
    if (const std::string_view rest = id.substr(digits);
        digits > 0 && (rest.empty() || rest == ".0" || rest == ".00")) {
        id.remove_suffix(rest.size());
        id.remove_prefix(std::min(id.find_first_not_of('0'), id.size() - 1));
    }
    return ascii_lower(id);
}

Roster read_roster(const Table& table) {
    return read_lines<RosterLine>(table, name_list("id", "name", "gradebook_id", "group"),
                                  [](const auto& cell, Diagnostics& /*diagnostics*/) {
                                      return RosterLine{.name = visible_line(cell("name").text),
                                                        .gradebook_id =
                                                            visible_line(cell("gradebook_id").text),
                                                        .group = visible_line(cell("group").text)};
                                  });
}

Overrides read_overrides(const Table& table, std::span<const std::string> known) {
    const std::vector<std::string_view> choices(known.begin(), known.end());
    std::set<std::string> keys;
    std::ranges::transform(known, std::inserter(keys, keys.end()), id_key);
    return read_lines<Override>(
        table, name_list("id", "score", "extension", "note"),
        [&](const auto& cell, Diagnostics& diagnostics) {
            if (const Cell id = cell("id"); !keys.contains(id_key(visible_line(id.text)))) {
                diagnostics.error(id.mark,
                                  fmt::format("no submission, roster line or gradebook row has the id {}{}",
                                              quote(id.text), suggestion(id.text, choices)));
            }
            Override line{.score = read_score(cell("score"), diagnostics),
                          .note = visible_line(cell("note").text)};
            const Cell extension = cell("extension");
            if (const auto period = parse_period(extension.text)) {
                line.extension = *period;
            } else if (const auto time = parse_local_time(extension.text)) {
                line.extension = *time;
            } else if (!extension.text.empty()) {
                diagnostics.error(
                    extension.mark,
                    fmt::format("expected an extension such as 2d, 36h or 2027-01-20 12:00, but found {}",
                                quote(extension.text)));
            }
            return line;
        });
}

} // namespace usbox

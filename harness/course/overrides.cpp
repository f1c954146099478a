#include "harness/course/overrides.hpp"

#include "harness/model/lms_time.hpp"
#include "harness/model/names.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

namespace usbox {
namespace {

// `text` is a length of time or a new due date.
std::optional<LocalTime> extended(LocalTime due, const std::string& text) {
    if (const auto period = parse_period(text)) {
        return due + *period;
    }
    return parse_lms_time(text);
}

// A time that names its zone stands for the same moment on the course's clock.
Cell on_course_clock(Cell cell, const Terms& terms) {
    if (const auto zoned = terms.zoned_times.find(cell.text); zoned != terms.zoned_times.end()) {
        cell.text = to_string(zoned->second);
    }
    return cell;
}

std::optional<LocalTime> read_extension(const Cell& cell, const Terms& terms, Diagnostics& diagnostics) {
    if (cell.text.empty()) {
        return std::nullopt;
    }
    const bool lacks_a_unit = parse_cell_number(cell.text).has_value();
    if (terms.is_from_format_1) {
        return extended(terms.due.value_or(LocalTime{}), lacks_a_unit ? cell.text + "d" : cell.text);
    }
    const std::optional<LocalTime> due = extended(terms.due.value_or(LocalTime{}), cell.text);
    if (lacks_a_unit) {
        diagnostics.error(
            cell.mark,
            fmt::format("the extension {0} has no unit; write {0}d for days or {0}h for hours", cell.text));
    } else if (!due) {
        diagnostics.error(
            cell.mark, fmt::format("expected an extension such as 2d, 36h or 2027-01-20 12:00, but found {}",
                                   quote(cell.text)));
    } else if (!terms.due) {
        diagnostics.error(cell.mark, "the suite has no due date to extend; give it one, or empty this cell");
    } else if (*due < *terms.due) {
        diagnostics.error(cell.mark, fmt::format("the extension ends at {}, before the due date, {}",
                                                 to_string(*due), to_string(*terms.due)));
    }
    return due;
}

std::optional<LocalTime> read_time(const Cell& cell, Diagnostics& diagnostics) {
    const std::optional<LocalTime> time = parse_lms_time(cell.text);
    if (!time && !cell.text.empty()) {
        diagnostics.error(cell.mark, fmt::format("expected a time such as 2027-01-15 21:05, but found {}",
                                                 quote(cell.text)));
    }
    return time;
}

// A slip in the year would cost the whole penalty, or excuse it. The bound is short of a year, since work
// with such a slip may also be some weeks early or late.
void check_year(const Override& ruling, const Cell& submitted, const Terms& terms, Diagnostics& diagnostics) {
    constexpr std::chrono::days furthest(300);
    if (!ruling.submitted || !terms.due || terms.is_from_format_1) {
        return;
    }
    const LocalTime own_due = ruling.due.value_or(*terms.due);
    const bool is_too_early = *ruling.submitted < *terms.due - furthest;
    const bool is_too_late = *ruling.submitted > own_due + furthest;
    if (is_too_early || is_too_late) {
        diagnostics.error(
            submitted.mark,
            fmt::format(
                "{} is more than {} days from the due date, {}; check its year, or give a score instead",
                quote(submitted.text), furthest.count(), to_string(own_due)));
    }
}

std::vector<FileOverride> read_files(const Cell& cell, Diagnostics& diagnostics) {
    static const BytePattern ruling(R"re((?i:take +)?"?(?P<path>.+?)"? +(?i:as) +"?(?P<name>[^ "].*?)"?)re");
    std::vector<FileOverride> files;
    for (const std::string_view part : os::split(cell.text, ';')) {
        if (auto words = ruling.match(trim(part))) {
            files.push_back({.path = words->at("path"), .name = words->at("name")});
        } else if (!trim(part).empty()) {
            diagnostics.error(
                cell.mark, fmt::format(R"(expected a ruling such as "take hw3.c as stats.c", but found {})",
                                       quote(trim(part))));
        }
    }
    return files;
}

} // namespace

std::vector<Override> read_overrides(const Table& table, const Terms& terms, Diagnostics& diagnostics) {
    table.check_columns(name_list("id", "name", "score", "adjust", "extension", "submitted", "files", "note"),
                        diagnostics);
    if (!table.column("id")) {
        diagnostics.fail(table.header().front().mark, "there is no id column");
    }
    std::vector<Override> overrides;
    for (const Row& row : table.rows()) {
        const auto cell = [&](std::string_view name) { return line_called(table, row, name); };
        const Cell id = cell("id");
        if (id.text.empty()) {
            diagnostics.error(id.mark, "this row has no id");
            continue;
        }
        overrides.push_back(
            {.id = id.text,
             .name = cell("name").text,
             .score = read_points_in(cell("score"), "a score", diagnostics),
             .adjust = read_signed_points_in(cell("adjust"), diagnostics),
             .due = read_extension(on_course_clock(cell("extension"), terms), terms, diagnostics),
             .submitted = read_time(on_course_clock(cell("submitted"), terms), diagnostics),
             .files = read_files(cell("files"), diagnostics),
             .note = cell("note").text,
             .mark = id.mark});
        check_year(overrides.back(), cell("submitted"), terms, diagnostics);
        if (overrides.back().score && overrides.back().adjust) {
            diagnostics.error(cell("adjust").mark,
                              "a score is final, so it cannot be adjusted too; empty one of the two");
        }
    }
    return overrides;
}

} // namespace usbox

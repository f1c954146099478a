#include "harness/workflow/zoned_times.hpp"

#include "harness/course/roster.hpp"
#include "harness/model/names.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {

std::map<std::string, LocalTime> zoned_times_in(const TableFile& overrides, const TimeZone& zone) {
    const Table table(overrides.name, overrides.bytes);
    std::map<std::string, LocalTime> times;
    for (const Row& row : table.rows()) {
        for (const std::string_view column : name_list("submitted", "extension")) {
            const Cell cell = cell_called(table, row, column);
            const std::optional<Timestamp> time = parse_timestamp(cell.text);
            if (!time || !time->offset) {
                continue;
            }
            const std::optional<std::chrono::seconds> course_offset = zone(time->moment());
            if (!course_offset) {
                table.diagnostics().fail(
                    cell.mark, fmt::format("{} has a time zone, and the course's is not known; set that, as "
                                           "in TZ=America/Chicago or TZ=UTC, or write the course's own time",
                                           quote(cell.text)));
            }
            times.emplace(cell.text, time->on_clock_at(*course_offset));
        }
    }
    return times;
}

} // namespace usbox

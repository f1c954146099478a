#include "harness/workflow/release_stage.hpp"

#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

Release stage_reached(const Terms& terms, const Enrolment& enrolment, std::span<const Override> overrides,
                      LocalTime now) {
    if (!terms.due) {
        return Release::now;
    }
    LocalTime last = *terms.due;
    for (const Override& ruling : overrides) {
        last = std::max(last, ruling.due.value_or(last));
    }
    int late_days = 0;
    for (const Student& student : enrolment.students) {
        late_days = std::max(late_days, student.late_days.value_or(0));
    }
    last += std::chrono::days(late_days) + terms.late.value_or(LatePolicy{}).grace;
    return now > last ? Release::after_due : Release::now;
}

LocalTime earliest_local_time(std::chrono::sys_seconds moment, const TimeZone& zone) {
    constexpr std::chrono::hours westernmost(-12);
    return LocalTime(moment.time_since_epoch() + zone(moment).value_or(westernmost));
}

std::optional<std::string> note_on_release(const Report& report) {
    std::vector<std::string> names;
    Release last = Release::now;
    for (std::size_t entry = 0; entry < report.entry_releases.size(); ++entry) {
        const Release release = report.entry_releases[entry];
        if (release > report.released && release != Release::never) {
            names.push_back(quote(report.entries.at(entry)));
            last = std::max(last, release);
        }
    }
    if (names.empty()) {
        return std::nullopt;
    }
    return fmt::format(
        "the feedback leaves out {} for now, and so the total; to release all that, grade again "
        "with --reuse --release {}",
        first_few(names), name_of(last));
}

std::optional<std::string> note_on_secret_points(const Suite& suite) {
    std::vector<std::string> names;
    for (const Entry& entry : suite.entries) {
        const bool is_worth_points = !entry.points || entry.points->numerator > 0;
        if (entry.release == Release::never && is_worth_points) {
            names.push_back(quote(entry.name));
        }
    }
    if (names.empty()) {
        return std::nullopt;
    }
    return fmt::format(
        "the feedback never shows {}, so its total is not the grade; grades.csv and the gradebook have that",
        first_few(names));
}

} // namespace usbox

#include "harness/workflow/release_stage.hpp"

#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <ctime>

#include <fmt/core.h>

namespace usbox {

Release stage_reached(const Terms& terms, std::span<const Override> overrides, LocalTime now) {
    if (!terms.due) {
        return Release::now;
    }
    LocalTime last = *terms.due;
    for (const Override& ruling : overrides) {
        last = std::max(last, ruling.due.value_or(last));
    }
    last += terms.late.value_or(LatePolicy{}).grace;
    return now > last ? Release::after_due : Release::now;
}

LocalTime local_now() {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    ::localtime_r(&now, &local);
    return LocalTime(std::chrono::seconds(now + local.tm_gmtoff));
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

} // namespace usbox

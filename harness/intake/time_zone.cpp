#include "harness/intake/time_zone.hpp"

#include "harness/text/diagnostics.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <cstdlib>
#include <ctime>
#include <system_error>

#include <fmt/core.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// Whether TZ is set. The C library takes one that it does not know for UTC, so that is refused here.
bool has_chosen_zone() {
    const char* zone = std::getenv("TZ");      // NOLINT(concurrency-mt-unsafe): nothing sets it
    const char* folder = std::getenv("TZDIR"); // NOLINT(concurrency-mt-unsafe): nothing sets it
    if (zone == nullptr) {
        return false;
    }
    const bool has_own_folder = folder != nullptr && *folder != '\0';
    if (!names_a_zone(zone, has_own_folder ? folder : "/usr/share/zoneinfo")) {
        throw InputError(
            fmt::format("error: TZ is {}, which is no time zone that this host has; correct it, as "
                        "in TZ=America/Chicago, or install tzdata",
                        quote(zone)));
    }
    return true;
}

} // namespace

std::optional<Timestamp> parse_timestamp(const std::string& text) {
    static const BytePattern timestamp(
        R"((?P<clock>\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?)"
        R"((?P<zone>Z|UTC|(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d))?)");
    auto parts = timestamp.match(text);
    const std::optional<LocalTime> clock = parts ? parse_local_time(parts->at("clock")) : std::nullopt;
    if (!clock) {
        return std::nullopt;
    }
    if (parts->at("zone").empty()) {
        return Timestamp{.clock = *clock};
    }
    std::chrono::seconds offset{};
    if (!parts->at("sign").empty()) {
        offset = 1h * std::stoi(parts->at("hours")) + 1min * std::stoi(parts->at("minutes"));
    }
    if (parts->at("sign") == "-") {
        offset = -offset;
    }
    return Timestamp{.clock = *clock, .offset = offset};
}

bool names_a_zone(std::string_view name, const std::filesystem::path& zones) {
    // POSIX's own form, as in CST6CDT. UTC needs no file either.
    static const BytePattern rule(
        R"(UTC|GMT|(?:[A-Za-z]{3,}|<[-+\w]{3,}>)[-+]?\d\d?(?::\d\d?){0,2}(?:[A-Za-z<].*)?)");
    if (name.starts_with(':')) {
        name.remove_prefix(1);
    }
    std::error_code error;
    return name.empty() || rule.match(name) || std::filesystem::is_regular_file(zones / name, error);
}

std::optional<std::chrono::seconds> host_time_zone(std::chrono::sys_seconds moment) {
    static const bool is_chosen = has_chosen_zone();
    const std::time_t time = moment.time_since_epoch().count();
    std::tm local{};
    if (::localtime_r(&time, &local) == nullptr) {
        return std::nullopt;
    }
    if (!is_chosen && std::string_view(local.tm_zone) == "UTC") {
        return std::nullopt;
    }
    return std::chrono::seconds(local.tm_gmtoff);
}

void set_time(const Timestamp& time, const TimeZone& zone, Origin& origin) {
    origin.time = time.clock;
    if (!time.offset) {
        return;
    }
    if (const std::optional<std::chrono::seconds> course_offset = zone(time.moment())) {
        origin.time = time.on_clock_at(*course_offset);
    } else {
        origin.time_is_utc = time.offset == 0s;
        origin.time_elsewhere = time.clock;
    }
}

} // namespace usbox

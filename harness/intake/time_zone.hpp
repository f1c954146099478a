#pragma once

#include "harness/model/origin.hpp"

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// How far ahead of UTC the course's clocks are at a moment. Nothing if that is not known.
using TimeZone = std::function<std::optional<std::chrono::seconds>(std::chrono::sys_seconds)>;

// A time that may say its zone, as Gradescope and Git write them.
struct Timestamp {
    LocalTime clock;
    std::optional<std::chrono::seconds> offset; // How far that clock is ahead of UTC.

    // Needs the offset.
    [[nodiscard]] std::chrono::sys_seconds moment() const {
        return std::chrono::sys_seconds(clock.time_since_epoch() - offset.value());
    }
    [[nodiscard]] LocalTime on_clock_at(std::chrono::seconds other_offset) const {
        return LocalTime(moment().time_since_epoch() + other_offset);
    }
};

// "2027-01-15T23:59:00.000000-08:00", or the same as Ruby writes it in YAML. It needs no seconds.
std::optional<Timestamp> parse_timestamp(const std::string& text);

// Whether the C library would understand `name` as the value of TZ. `zones` is the folder of their files.
bool names_a_zone(std::string_view name, const std::filesystem::path& zones);

// That of TZ, or else the host's. A host that keeps UTC says nothing about where the course is. Throws
// InputError if TZ names no zone.
std::optional<std::chrono::seconds> host_time_zone(std::chrono::sys_seconds moment);

// Gives a submission its time, on the course's clock if `zone` knows that, and otherwise on the time's own.
// Only then has it a `time_elsewhere`, which is the same until the class's clocks have been compared.
void set_time(const Timestamp& time, const TimeZone& zone, Origin& origin);

} // namespace usbox

#pragma once

#include "harness/model/names.hpp"
#include "harness/model/units.hpp"

#include <optional>

namespace usbox {

// What one run, with every process that it starts, may use. An empty value is no limit.
struct Limits {
    std::optional<Duration> wall = std::chrono::seconds(10);
    std::optional<Duration> cpu;
    std::optional<Bytes> memory = mebibytes(512);
    std::optional<Tasks> processes = Tasks{256};
    std::optional<Bytes> output = mebibytes(64); // For each of stdout and stderr.
    std::optional<Bytes> disk = mebibytes(256);
    std::optional<Bytes> stack = mebibytes(64);
    std::optional<Bytes> address_space;
    Duration grace = std::chrono::milliseconds(200); // Between SIGTERM and SIGKILL.

    bool operator==(const Limits&) const = default;
};

// "wall 10.000 s, cpu none, ..."
std::string describe(const Limits& limits);

// The limits that have a verdict of their own.
enum class Limit : std::uint8_t { wall, cpu, memory, processes, output, disk };
constexpr auto names_of(Limit /*tag*/) {
    return name_list("wall", "cpu", "memory", "processes", "output", "disk");
}

} // namespace usbox

#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <string>

namespace usbox {

using Clock = std::chrono::steady_clock;
using Duration = std::chrono::nanoseconds;

struct Bytes {
    std::uint64_t count = 0;

    auto operator<=>(const Bytes&) const = default;
    friend constexpr Bytes operator+(Bytes left, Bytes right) { return {left.count + right.count}; }
    // Stops at zero.
    friend constexpr Bytes operator-(Bytes left, Bytes right) {
        return {left.count > right.count ? left.count - right.count : 0};
    }
};

constexpr Bytes kibibytes(std::uint64_t count) {
    return {count << 10};
}
constexpr Bytes mebibytes(std::uint64_t count) {
    return {count << 20};
}
constexpr Bytes round_up(Bytes size, Bytes unit) {
    return {(size.count + unit.count - 1) / unit.count * unit.count};
}

// A number of processes, where each thread counts as one.
struct Tasks {
    std::uint64_t count = 0;

    auto operator<=>(const Tasks&) const = default;
};

inline double to_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

// For people: "1.250 s", "64 MiB", "12 processes".
std::string to_string(Duration duration);
std::string to_string(Bytes size);
std::string to_string(Tasks tasks);

} // namespace usbox

#include "harness/text/durations.hpp"

#include "harness/text/numbers.hpp"

#include <array>
#include <cstdint>

namespace usbox {
namespace {

// In nanoseconds.
constexpr std::array<Unit, 5> limit_units{{{"", 1e9}, {"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"min", 60e9}}};

// In seconds.
constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;
constexpr std::array<Unit, 12> period_units{{{"", 0},
                                             {"s", 1},
                                             {"m", minute},
                                             {"min", minute},
                                             {"minute", minute},
                                             {"minutes", minute},
                                             {"h", hour},
                                             {"hour", hour},
                                             {"hours", hour},
                                             {"d", day},
                                             {"day", day},
                                             {"days", day}}};

} // namespace

std::optional<std::chrono::duration<double, std::nano>> parse_limit_time(std::string_view text) {
    const auto nanoseconds = parse_amount(text, limit_units);
    if (!nanoseconds) {
        return std::nullopt;
    }
    return std::chrono::duration<double, std::nano>(*nanoseconds);
}

std::optional<std::chrono::seconds> parse_period(std::string_view text) {
    constexpr std::uint64_t count_limit = 10'000;
    const auto quantity = split_quantity(text, period_units);
    if (!quantity) {
        return std::nullopt;
    }
    const auto count = parse_fraction(quantity->number.empty() ? "1" : quantity->number);
    if (!count || count->numerator >= count_limit * count->denominator) {
        return std::nullopt;
    }
    if (quantity->unit.name.empty() && count->numerator != 0) {
        return std::nullopt;
    }
    const auto unit_seconds = static_cast<std::uint64_t>(quantity->unit.scale);
    return std::chrono::seconds(unit_seconds * count->numerator / count->denominator);
}

} // namespace usbox

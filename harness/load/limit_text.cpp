#include "harness/load/limit_text.hpp"

#include "harness/compare/compare.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace usbox {
namespace {

struct Unit {
    std::string_view name;
    double scale;
};

struct Dimension {
    std::string_view example;
    std::span<const Unit> units;
    double most;
    std::string_view most_text;
};

constexpr double kib = 1024;
constexpr double mib = kib * kib;
constexpr double gib = kib * mib;
constexpr std::array<Unit, 5> time_units{{{"", 1e9}, {"ms", 1e6}, {"s", 1e9}, {"m", 60e9}, {"min", 60e9}}};
constexpr std::array<Unit, 11> size_units{{{"", mib},
                                           {"b", 1},
                                           {"kib", kib},
                                           {"kb", kib},
                                           {"k", kib},
                                           {"mib", mib},
                                           {"mb", mib},
                                           {"m", mib},
                                           {"gib", gib},
                                           {"gb", gib},
                                           {"g", gib}}};
constexpr std::array<Unit, 1> no_unit{{{"", 1}}};

constexpr Dimension times{"a time such as 500ms, 2s or 1m", time_units, 7 * 86400e9, "a week"};
constexpr Dimension sizes{"a size such as 512KiB, 64MiB or 1GiB", size_units, 1024 * gib,
                          "1024GiB (a bare number is MiB)"};
constexpr Dimension counts{"a whole number", no_unit, 1e6, "a million"};

std::optional<std::uint64_t> parse(std::string_view text, const Dimension& dimension) {
    const std::string lower = ascii_lower(trim(text));
    if (lower == "none") {
        return std::nullopt;
    }
    const std::string_view whole = lower;
    const std::size_t number_size = whole.find_last_of("0123456789.") + 1;
    const auto number = parse_decimal(whole.substr(0, number_size));
    const auto unit = std::ranges::find(dimension.units, trim(whole.substr(number_size)), &Unit::name);
    if (!number || *number < 0 || unit == dimension.units.end() ||
        (unit->scale == 1 && *number != std::floor(*number))) {
        throw std::invalid_argument(
            fmt::format("expected {}, or none, but found {}", dimension.example, quote(text)));
    }
    const double amount = std::round(*number * unit->scale);
    if (amount == 0) {
        throw std::invalid_argument("a limit of 0 allows nothing; write none to lift it");
    }
    if (amount > dimension.most) {
        throw std::invalid_argument(fmt::format("{} is more than {}; write none to lift the limit",
                                                quote(text), dimension.most_text));
    }
    return static_cast<std::uint64_t>(amount);
}

template <typename Amount>
std::optional<Amount> parse_as(std::string_view text, const Dimension& dimension) {
    const auto amount = parse(text, dimension);
    return amount ? std::optional(Amount{*amount}) : std::nullopt;
}

std::optional<Duration> parse_time(std::string_view text) {
    return parse_as<std::chrono::duration<std::uint64_t, std::nano>>(text, times);
}

} // namespace

void set_limit(Limits& limits, std::string_view name, std::string_view text) {
    const std::array<std::pair<std::string_view, std::optional<Bytes>&>, 5> size_limits{
        {{"memory", limits.memory},
         {"output", limits.output},
         {"disk", limits.disk},
         {"stack", limits.stack},
         {"address_space", limits.address_space}}};
    for (const auto& [size_name, limit] : size_limits) {
        if (name == size_name) {
            limit = parse_as<Bytes>(text, sizes);
            return;
        }
    }
    if (name == "wall" || name == "cpu") {
        (name == "wall" ? limits.wall : limits.cpu) = parse_time(text);
    } else if (name == "grace") {
        limits.grace = parse_time(text).value_or(Duration{});
    } else if (name == "processes") {
        limits.processes = parse_as<Tasks>(text, counts);
    } else {
        throw std::invalid_argument("unknown limit " + quote(name) + advice(name, limit_names));
    }
}

} // namespace usbox

#include "harness/load/limit_text.hpp"

#include "harness/text/diagnostics.hpp"
#include "harness/text/durations.hpp"
#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

#include <array>
#include <cmath>
#include <stdexcept>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr double kib = 1024;
constexpr double mib = kib * kib;
constexpr double gib = kib * mib;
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
constexpr std::array<Unit, 2> times_signs{{{"x", 1}, {"×", 1}}};

// What a kind of limit measures. Amounts are in nanoseconds, bytes or processes.
struct Dimension {
    std::optional<double> (*parse)(std::string_view text);
    std::string_view example;
    double most;
    std::string_view most_text;
};

std::optional<double> parse_nanoseconds(std::string_view text) {
    const auto time = parse_limit_time(text);
    return time ? std::optional(time->count()) : std::nullopt;
}

constexpr Dimension times{.parse = parse_nanoseconds,
                          .example = "a time such as 500ms, 2s or 1m",
                          .most = 7 * 86400e9,
                          .most_text = "a week"};
constexpr Dimension sizes{.parse = [](std::string_view text) { return parse_amount(text, size_units); },
                          .example = "a size such as 512KiB, 64MiB or 1GiB",
                          .most = 1024 * gib,
                          .most_text = "1024GiB (a bare number is MiB)"};
constexpr Dimension counts{.parse = [](std::string_view text) { return parse_amount(text, no_unit); },
                           .example = "a whole number",
                           .most = 1e6,
                           .most_text = "a million"};

// Nothing for "none".
template <typename Amount>
std::optional<Amount> parse_limit(std::string_view text, const Dimension& dimension) {
    if (ascii_lower(trim(text)) == "none") {
        return std::nullopt;
    }
    const auto written = dimension.parse(text);
    if (!written) {
        throw std::invalid_argument(
            fmt::format("expected {}, or none, but found {}", dimension.example, quote(text)));
    }
    const double amount = std::round(*written);
    if (amount == 0) {
        throw std::invalid_argument("a limit of 0 allows nothing; write none to lift it");
    }
    if (amount > dimension.most) {
        throw std::invalid_argument(fmt::format("{} is more than {}; write none to lift the limit",
                                                quote(text), dimension.most_text));
    }
    return Amount{static_cast<std::uint64_t>(amount)};
}

} // namespace

bool is_multiple(std::string_view text) {
    const std::optional<Quantity> quantity = split_quantity(text, times_signs);
    return quantity && parse_decimal(quantity->number);
}

void set_multiple(RelativeLimits& limits, std::string_view name, std::string_view text) {
    constexpr double greatest = 1000;
    const double factor = parse_decimal(split_quantity(text, times_signs).value().number).value();
    if (factor < 1 || factor > greatest) {
        throw std::invalid_argument(
            fmt::format("expected a multiple from 1x to {}x, but found {}", greatest, quote(text)));
    }
    if (name == "wall") {
        limits.wall = factor;
    } else if (name == "cpu") {
        limits.cpu = factor;
    } else if (name == "memory") {
        limits.memory = factor;
    } else {
        throw std::invalid_argument("only wall, cpu and memory may be multiples of the reference's");
    }
}

void set_limit(Limits& limits, std::string_view name, std::string_view text) {
    if (is_multiple(text)) {
        throw std::invalid_argument("only a test's own limits may be multiples of the reference's");
    }
    if (name == "wall") {
        limits.wall = parse_limit<Duration>(text, times);
    } else if (name == "cpu") {
        limits.cpu = parse_limit<Duration>(text, times);
    } else if (name == "grace") {
        limits.grace = parse_limit<Duration>(text, times).value_or(Duration{});
    } else if (name == "memory") {
        limits.memory = parse_limit<Bytes>(text, sizes);
    } else if (name == "output") {
        limits.output = parse_limit<Bytes>(text, sizes);
    } else if (name == "disk") {
        limits.disk = parse_limit<Bytes>(text, sizes);
    } else if (name == "stack") {
        limits.stack = parse_limit<Bytes>(text, sizes);
    } else if (name == "address_space") {
        limits.address_space = parse_limit<Bytes>(text, sizes);
    } else if (name == "processes") {
        limits.processes = parse_limit<Tasks>(text, counts);
    } else {
        throw std::invalid_argument("unknown limit " + quote(name) + advice(name, limit_names));
    }
}

} // namespace usbox

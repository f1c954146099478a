#include "harness/compare/json_match.hpp"

#include "harness/compare/cursor.hpp"
#include "harness/compare/tolerance.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace usbox {
namespace {

using Kind = JsonNode::Kind;
using Index = std::uint32_t;

// 0.DIGITS times ten to the exponent, with no zero at either end of the digits. Zero has none, and no sign.
struct Decimal {
    bool is_negative = false;
    std::string digits;
    std::int64_t exponent = 0;

    bool operator==(const Decimal&) const = default;
};

// Nothing if the exponent is beyond all use.
std::optional<Decimal> decimal_of(std::string_view number) {
    Decimal decimal{.is_negative = number.starts_with('-')};
    number.remove_prefix(decimal.is_negative ? 1 : 0);
    const std::string_view mantissa = number.substr(0, number.find_first_of("eE"));
    decimal.digits = mantissa;
    std::erase(decimal.digits, '.');
    const std::size_t zeros = decimal.digits.find_first_not_of('0');
    if (zeros == std::string::npos) {
        return Decimal{};
    }
    decimal.digits = decimal.digits.substr(zeros, decimal.digits.find_last_not_of('0') + 1 - zeros);

    std::int32_t written_exponent = 0;
    if (mantissa.size() < number.size()) {
        std::string_view power = number.substr(mantissa.size() + 1);
        power.remove_prefix(power.starts_with('+') ? 1 : 0);
        if (std::from_chars(power.begin(), power.end(), written_exponent).ec != std::errc()) {
            return std::nullopt;
        }
    }
    decimal.exponent = written_exponent + std::ssize(mantissa.substr(0, mantissa.find('.'))) -
                       static_cast<std::int64_t>(zeros);
    return decimal;
}

bool numbers_match(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    if (expected == actual || within_tolerance(expected, actual, comparison)) {
        return true;
    }
    const std::optional<Decimal> wanted = decimal_of(expected);
    return wanted && wanted == decimal_of(actual);
}

// As jq writes it.
std::string step_to(std::string_view key) {
    static const Pattern identifier(R"(\A[A-Za-z_]\w{0,60}\z)");
    return "." + (identifier.found_in(key) ? std::string(key) : quote(key, 60));
}

// On one line, and cut short.
std::string shown(std::string_view written) {
    constexpr std::size_t most = 80;
    std::string text;
    bool starts_line = false;
    for (const char character : written.substr(0, character_start(written, most))) {
        starts_line = character == '\n' || character == '\r' || (starts_line && is_space(character));
        if (!starts_line) {
            text += character;
        }
    }
    return spelled_out(text) + (written.size() > most ? "..." : "");
}

// Each of its functions returns whether two nodes match, and otherwise leaves the difference behind.
class Matcher {
public:
    Matcher(const JsonText& expected, const JsonText& actual, const Comparison& comparison)
        : expected_(expected), actual_(actual), comparison_(comparison) {}

    std::optional<JsonDifference> find() {
        if (items_match(0, 0)) {
            return std::nullopt;
        }
        constexpr std::size_t most_steps = 12;
        std::string path;
        for (std::size_t step = 0; step < std::min(steps_.size(), most_steps); ++step) {
            path.insert(0, steps_[step]);
        }
        if (steps_.size() > most_steps) {
            path.insert(0, "...");
        }
        if (!path.empty()) {
            difference_.words.insert(0, fmt::format("at {}{}: ", path.starts_with('[') ? "." : "", path));
        }
        return difference_;
    }

private:
    bool values_match(Index left, Index right) {
        const JsonNode& wanted = expected_.nodes[left];
        const JsonNode& got = actual_.nodes[right];
        if (wanted.kind == Kind::array && got.kind == Kind::array) {
            return items_match(left, right);
        }
        if (wanted.kind == Kind::object && got.kind == Kind::object) {
            return members_match(left, right);
        }
        if (wanted.kind == got.kind && scalars_match(wanted, got)) {
            return true;
        }
        return differ(expected_.written(wanted), actual_.written(got),
                      fmt::format("expected {}, got {}", shown(expected_.written(wanted)),
                                  shown(actual_.written(got))));
    }

    [[nodiscard]] bool scalars_match(const JsonNode& wanted, const JsonNode& got) const {
        if (wanted.kind == Kind::number) {
            return numbers_match(expected_.written(wanted), actual_.written(got), comparison_);
        }
        if (wanted.kind == Kind::string) {
            return order_of(expected_.decoded(wanted), actual_.decoded(got)) == 0;
        }
        return expected_.written(wanted) == actual_.written(got);
    }

    bool items_match(Index left, Index right) {
        const bool is_whole_text = left == 0;
        const Index left_end = expected_.nodes[left].next;
        const Index right_end = actual_.nodes[right].next;
        Index wanted = left + 1;
        Index got = right + 1;
        for (std::size_t place = 0; wanted < left_end && got < right_end; ++place) {
            if (!values_match(wanted, got)) {
                if (!is_whole_text) {
                    steps_.push_back(fmt::format("[{}]", place));
                }
                return false;
            }
            wanted = expected_.nodes[wanted].next;
            got = actual_.nodes[got].next;
        }
        const std::string_view end = is_whole_text ? "the end of the output" : "the end of the array";
        if (wanted < left_end) {
            const std::string_view missing = expected_.written(expected_.nodes[wanted]);
            return differ(missing, end_of(actual_, right),
                          fmt::format("expected {}, got {}", shown(missing), end));
        }
        if (got < right_end) {
            const std::string_view extra = actual_.written(actual_.nodes[got]);
            return differ(end_of(expected_, left), extra,
                          fmt::format("expected {}, got {}", end, shown(extra)));
        }
        return true;
    }

    bool members_match(Index left, Index right) {
        const std::vector<Index> wanted = sorted_keys(expected_, left);
        const std::vector<Index> got = sorted_keys(actual_, right);
        for (std::size_t place = 0; place < std::max(wanted.size(), got.size()); ++place) {
            int order = place < wanted.size() ? -1 : 1;
            if (place < wanted.size() && place < got.size()) {
                order = order_of(key_at(expected_, wanted[place]), key_at(actual_, got[place]));
            }
            if (order < 0) {
                const std::string_view key = expected_.written(expected_.nodes[wanted[place]]);
                return differ(key, end_of(actual_, right), fmt::format("the key {} is missing", shown(key)));
            }
            if (order > 0) {
                const std::string_view key = actual_.written(actual_.nodes[got[place]]);
                return differ(end_of(expected_, left), key,
                              fmt::format("the key {} was not expected", shown(key)));
            }
            if (!values_match(wanted[place] + 1, got[place] + 1)) {
                steps_.push_back(step_to(key_at(expected_, wanted[place])));
                return false;
            }
        }
        return true;
    }

    [[nodiscard]] std::vector<Index> sorted_keys(const JsonText& json, Index object) const {
        std::vector<Index> keys;
        for (Index key = object + 1; key < json.nodes[object].next; key = json.nodes[key + 1].next) {
            keys.push_back(key);
        }
        std::ranges::sort(keys, [&](Index one, Index other) {
            const int order = order_of(key_at(json, one), key_at(json, other));
            return order != 0 ? order < 0 : one < other;
        });
        return keys;
    }

    [[nodiscard]] int order_of(std::string_view one, std::string_view other) const {
        return comparison_.ignore_case ? ascii_lower(one).compare(ascii_lower(other)) : one.compare(other);
    }

    static std::string_view key_at(const JsonText& json, Index key) { return json.decoded(json.nodes[key]); }

    // The closing bracket of an array or object, or the end of the whole text.
    static std::string_view end_of(const JsonText& json, Index container) {
        if (container == 0) {
            return json.text.substr(json.text.size());
        }
        return json.text.substr(json.nodes[container].end - 1, 1);
    }

    bool differ(std::string_view expected, std::string_view actual, std::string words) {
        difference_ = {.expected = expected, .actual = actual, .words = std::move(words)};
        return false;
    }

    const JsonText& expected_;
    const JsonText& actual_;
    const Comparison& comparison_;
    JsonDifference difference_;
    std::vector<std::string> steps_; // From the difference up to the value that holds it.
};

} // namespace

std::optional<JsonDifference> find_json_difference(const JsonText& expected, const JsonText& actual,
                                                   const Comparison& comparison) {
    return Matcher(expected, actual, comparison).find();
}

} // namespace usbox

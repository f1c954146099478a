#include "harness/compare/value.hpp"

#include "harness/text/digits.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <compare>
#include <limits>

#include <fmt/core.h>

namespace usbox {
namespace {

using Kind = Value::Kind;

// From here on, one double stands for several integers.
constexpr double least_inexact_integer = 0x1p53;

[[noreturn]] void throw_damaged() {
    throw BadValue("a value that cannot be read");
}

bool is_plain_integer(std::string_view text) {
    if (text == "0") {
        return true;
    }
    if (text.starts_with('-')) {
        text.remove_prefix(1);
    }
    return is_digits(text) && text.front() != '0';
}

double number_of(Kind kind, std::string_view text) {
    if (kind == Kind::integer && !is_plain_integer(text)) {
        throw_damaged();
    }
    double number = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (kind == Kind::integer && error == std::errc::result_out_of_range) {
        return std::copysign(std::numeric_limits<double>::max(), text.starts_with('-') ? -1 : 1);
    }
    if (error != std::errc() || stop != text.data() + text.size()) {
        throw_damaged();
    }
    return number;
}

std::weak_ordering order_of_numbers(const Value& left, const Value& right) {
    if (std::isnan(left.number) || std::isnan(right.number)) {
        return static_cast<int>(std::isnan(left.number)) <=> static_cast<int>(std::isnan(right.number));
    }
    if (left.number != right.number) {
        return left.number < right.number ? std::weak_ordering::less : std::weak_ordering::greater;
    }
    if (std::abs(left.number) < least_inexact_integer) {
        return std::weak_ordering::equivalent;
    }
    return left.text <=> right.text;
}

// Any total order would do, so long as numbers that are close end up side by side.
std::weak_ordering order_of(const Value& left, const Value& right) {
    if (left.is_number() && right.is_number()) {
        return order_of_numbers(left, right);
    }
    if (left.is_number() != right.is_number()) {
        return left.is_number() ? std::weak_ordering::less : std::weak_ordering::greater;
    }
    if (left.kind != right.kind) {
        return left.kind <=> right.kind;
    }
    if (left.text != right.text) {
        return left.text <=> right.text;
    }
    return std::lexicographical_compare_three_way(left.items.begin(), left.items.end(), right.items.begin(),
                                                  right.items.end(), order_of);
}

void add_item(Value& container, Value item) {
    container.has_reals = container.has_reals || item.has_reals;
    container.has_opaque = container.has_opaque || item.has_opaque;
    container.items.push_back(std::move(item));
}

class Parser {
public:
    explicit Parser(std::string_view encoding) : rest_(encoding) {}

    Value parse_whole() {
        Value value = parse(0);
        if (!rest_.empty()) {
            throw_damaged();
        }
        return value;
    }

private:
    Value parse(std::size_t depth) {
        if (depth > max_value_depth) {
            throw BadValue(fmt::format("a value that is nested more than {} deep", max_value_depth));
        }
        if (++count_ > max_value_count) {
            throw BadValue(fmt::format("a value with more than {} parts", max_value_count));
        }
        Value value = parse_head();
        if (value.is_number()) {
            value.number = number_of(value.kind, value.text);
        } else if (value.kind == Kind::sequence || value.is_unordered()) {
            parse_items(value, depth + 1);
        }
        return value;
    }

    Value parse_head() {
        constexpr std::string_view kinds = "ifscbwrxLSMO";
        if (rest_.empty() || kinds.find(rest_.front()) == std::string_view::npos) {
            throw_damaged();
        }
        const auto kind = static_cast<Kind>(rest_.front());
        std::size_t length = 0;
        const auto [stop, error] = std::from_chars(rest_.data() + 1, rest_.data() + rest_.size(), length);
        rest_.remove_prefix(static_cast<std::size_t>(stop - rest_.data()));
        if (error != std::errc() || !skip(':') || length > rest_.size()) {
            throw_damaged();
        }
        const std::string_view text = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return {
            .kind = kind, .has_reals = kind == Kind::real, .has_opaque = kind == Kind::opaque, .text = text};
    }

    void parse_items(Value& container, std::size_t depth) {
        const bool has_keys = container.kind == Kind::map || container.kind == Kind::object;
        while (!skip(';')) {
            if (has_keys) {
                Value pair{.kind = Kind::pair};
                add_item(pair, parse(depth));
                add_item(pair, parse(depth));
                add_item(container, std::move(pair));
            } else {
                add_item(container, parse(depth));
            }
        }
        if (container.is_unordered()) {
            std::ranges::sort(container.items, [](const Value& left, const Value& right) {
                return std::is_lt(order_of(left, right));
            });
        }
    }

    bool skip(char expected) {
        if (!rest_.starts_with(expected)) {
            return false;
        }
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view rest_;
    std::size_t count_ = 0;
};

} // namespace

Value parse_value(std::string_view encoding) {
    if (encoding.size() > max_value_bytes) {
        throw BadValue(fmt::format("a value of more than {} MiB", max_value_bytes >> 20));
    }
    return Parser(encoding).parse_whole();
}

} // namespace usbox

#include "harness/compare/value_match.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace usbox {
namespace {

using Kind = Value::Kind;

bool numbers_match(const Value& expected, const Value& actual, const Comparison& comparison) {
    if (expected.kind == Kind::integer && actual.kind == Kind::integer) {
        return expected.text == actual.text;
    }
    if (std::isnan(expected.number) || std::isnan(actual.number)) {
        return std::isnan(expected.number) && std::isnan(actual.number);
    }
    if (std::isinf(expected.number) || std::isinf(actual.number)) {
        return expected.number == actual.number;
    }
    const double error = std::abs(expected.number - actual.number);
    const double size = std::abs(expected.number);
    if (comparison.absolute_tolerance || comparison.relative_tolerance) {
        return error <= std::max(comparison.absolute_tolerance.value_or(0),
                                 comparison.relative_tolerance.value_or(0) * size);
    }
    if (error > std::max(default_absolute_tolerance, default_relative_tolerance * size)) {
        return false;
    }
    if (expected.kind == Kind::real) {
        return true;
    }
    // A large integer and the real nearest to it have one `number`, but not the same digits.
    const bool has_its_digits = size == 0 || fmt::format("{:.0f}", actual.number) == expected.text;
    return has_its_digits && error <= default_integer_tolerance;
}

// Whether each expected item can have an actual one of its own. Matching within a tolerance is not
// transitive, so a partner that was taken may have to be given up for another: this is Kuhn's algorithm.
class Pairing {
public:
    Pairing(const Value& expected, const Value& actual, const Comparison& comparison)
        : size_(expected.items.size()), candidates_(size_), owner_(size_, size_) {
        for (std::size_t row = 0; row < size_; ++row) {
            for (std::size_t column = 0; column < size_; ++column) {
                if (values_match(expected.items[row], actual.items[column], comparison)) {
                    candidates_[row].push_back(column);
                }
            }
        }
    }

    bool is_complete() {
        for (std::size_t row = 0; row < size_; ++row) {
            is_tried_.assign(size_, false);
            if (!find_partner(row)) {
                return false;
            }
        }
        return true;
    }

private:
    bool find_partner(std::size_t row) {
        // NOLINTNEXTLINE(readability-use-anyofallof): each turn changes the pairing
        for (const std::size_t column : candidates_[row]) {
            if (is_tried_[column]) {
                continue;
            }
            is_tried_[column] = true;
            if (owner_[column] == size_ || find_partner(owner_[column])) {
                owner_[column] = row;
                return true;
            }
        }
        return false;
    }

    std::size_t size_;
    std::vector<std::vector<std::size_t>> candidates_;
    std::vector<std::size_t> owner_; // Of each actual item, or `size_` if it has none.
    std::vector<bool> is_tried_;
};

bool have_one_shape(const Value& expected, const Value& actual) {
    return expected.kind == actual.kind && expected.text == actual.text &&
           expected.items.size() == actual.items.size();
}

// Where only the keys' reals could pair the items otherwise, exact keys leave no choice.
bool may_pair_out_of_order(const Value& container) {
    return std::ranges::any_of(container.items, [](const Value& item) {
        return item.kind == Kind::pair ? item.items[0].has_reals : item.has_reals;
    });
}

// One step into both values, towards their first difference. False if there is none to take.
bool descend(ValueDifference& difference, const Comparison& comparison) {
    const Value& expected = *difference.expected;
    const Value& actual = *difference.actual;
    if (!have_one_shape(expected, actual) || expected.kind == Kind::set) {
        return false;
    }
    const auto [wanted, found] =
        std::ranges::mismatch(expected.items, actual.items, [&](const Value& left, const Value& right) {
            return values_match(left, right, comparison);
        });
    if (wanted == expected.items.end()) {
        return false;
    }
    if (expected.kind == Kind::sequence) {
        difference = {fmt::format("{}[{}]", difference.path, wanted - expected.items.begin()), &*wanted,
                      &*found};
        return true;
    }
    if (!values_match(wanted->items[0], found->items[0], comparison)) {
        return false;
    }
    const std::string key = show(wanted->items[0]);
    difference.path += expected.kind == Kind::object ? "." + key : "[" + key + "]";
    difference.expected = &wanted->items[1];
    difference.actual = &found->items[1];
    return true;
}

} // namespace

bool values_match(const Value& expected, const Value& actual, const Comparison& comparison) {
    if (expected.is_number() && actual.is_number()) {
        return numbers_match(expected, actual, comparison);
    }
    if (!have_one_shape(expected, actual) || expected.has_opaque) {
        return false;
    }
    if (expected.is_unordered() && expected.items.size() <= max_freely_paired &&
        (may_pair_out_of_order(expected) || may_pair_out_of_order(actual))) {
        return Pairing(expected, actual, comparison).is_complete();
    }
    for (std::size_t index = 0; index < expected.items.size(); ++index) {
        if (!values_match(expected.items[index], actual.items[index], comparison)) {
            return false;
        }
    }
    return true;
}

ValueDifference locate_difference(const Value& expected, const Value& actual, const Comparison& comparison) {
    // Each step compares again, and a longer path would help no reader.
    constexpr int most_steps = 8;
    ValueDifference difference{.expected = &expected, .actual = &actual};
    for (int step = 0; step < most_steps; ++step) {
        if (!descend(difference, comparison)) {
            break;
        }
    }
    return difference;
}

} // namespace usbox

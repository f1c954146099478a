#include "harness/package/read_data.hpp"
#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

#include <stdexcept>

#include <fmt/core.h>

namespace usbox {
namespace {

// Removes the first of `flags`, which must be a tolerance.
double take_tolerance(std::span<const std::string>& flags) {
    const auto tolerance = flags.empty() ? std::nullopt : parse_decimal(flags.front());
    if (!tolerance || *tolerance < 0) {
        throw std::invalid_argument("a tolerance of the default validator needs a number");
    }
    flags = flags.subspan(1);
    return *tolerance;
}

} // namespace

Comparison default_validator(std::span<const std::string> flags) {
    Comparison comparison{.mode = CompareMode::tokens, .ignore_case = true, .whole_tokens_only = true};
    while (!flags.empty()) {
        const std::string& flag = flags.front();
        flags = flags.subspan(1);
        if (flag == "case_sensitive") {
            comparison.ignore_case = false;
        } else if (flag == "space_change_sensitive") {
            comparison.exact_spaces = true;
        } else if (flag == "float_absolute_tolerance") {
            comparison.absolute_tolerance = take_tolerance(flags);
        } else if (flag == "float_relative_tolerance") {
            comparison.relative_tolerance = take_tolerance(flags);
        } else if (flag == "float_tolerance") {
            comparison.absolute_tolerance = take_tolerance(flags);
            comparison.relative_tolerance = comparison.absolute_tolerance;
        } else {
            throw std::invalid_argument(fmt::format("the default validator has no flag {}", quote(flag)));
        }
    }
    return comparison;
}

} // namespace usbox

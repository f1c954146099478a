#include "harness/cli/option_values.hpp"

#include "harness/load/limit_text.hpp"
#include "harness/text/numbers.hpp"
#include "harness/text/pattern.hpp"

#include <fmt/core.h>

namespace usbox {

ShardNumber parse_shard(const std::string& text) {
    static const BytePattern fraction(R"((?P<index>[1-9]\d{0,3})/(?P<count>[1-9]\d{0,3}))");
    auto groups = fraction.match(text);
    const auto number = [&](const char* name) { return static_cast<unsigned>(std::stoul((*groups)[name])); };
    if (!groups || number("index") > number("count")) {
        throw UsageError(fmt::format("--shard takes K/N, with K from 1 to N, not {}", quote(text)));
    }
    return {.index = number("index"), .count = number("count")};
}

double parse_percentage(const std::string& option, const std::string& text) {
    std::string_view number = text;
    if (number.ends_with('%')) {
        number.remove_suffix(1);
    }
    const auto percent = parse_decimal(number);
    if (!percent || *percent < 0) {
        throw UsageError(fmt::format("{} takes a percentage, not {}", option, quote(text)));
    }
    return *percent / 100;
}

Limits read_limits(SandboxWords words) {
    for (std::size_t index = 0; index < words.numbers.size(); ++index) {
        const std::string& number = words.numbers[index];
        words.limits.emplace(limit_names[index], parse_decimal(number) == 0.0 ? "none" : number);
    }
    Limits limits;
    for (const auto& [name, text] : words.limits) {
        try {
            set_limit(limits, name, text);
        } catch (const std::invalid_argument& reason) {
            throw UsageError(fmt::format("{}: {}", name, reason.what()));
        }
    }
    return limits;
}

} // namespace usbox

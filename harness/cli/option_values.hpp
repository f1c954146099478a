#pragma once

// The values that options take. Each function throws UsageError, which names the option.

#include "harness/model/limits.hpp"
#include "harness/model/names.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/requests.hpp"

#include <array>
#include <map>
#include <string>

namespace usbox {

template <Named Enum>
Enum parse_choice(const std::string& option, const std::string& word) {
    const auto value = from_name<Enum>(ascii_lower(word));
    if (!value) {
        throw UsageError(option + " cannot be " + quote(word) + advice(word, names<Enum>));
    }
    return *value;
}

// "2/5"
ShardNumber parse_shard(const std::string& text);
// "20%" or "20", as a fraction.
double parse_percentage(const std::string& option, const std::string& text);

// The limits of the sandbox command, as they were typed.
struct SandboxWords {
    std::array<std::string, 3> numbers;
    std::map<std::string, std::string> limits;
};
Limits read_limits(SandboxWords words);

} // namespace usbox

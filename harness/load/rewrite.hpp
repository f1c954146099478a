#pragma once

// Changes expected texts in a suite's file, and nothing else.

#include "harness/text/repeats.hpp"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace usbox {

inline constexpr std::size_t max_rewritten_text = std::size_t{1} << 20;

struct TextChange {
    std::string old_text;
    std::string new_text;
};

struct RewrittenSuite {
    std::string bytes;
    std::map<Mark, std::string> refusals; // Why each of the changes that were not made could not be.
};

// Each change is at the mark of a value. The result is checked: it reads as the same document, but for the
// new texts. Throws InputError if `bytes` is no YAML.
RewrittenSuite rewrite_expected_texts(std::string_view bytes, const std::map<Mark, TextChange>& changes);

} // namespace usbox

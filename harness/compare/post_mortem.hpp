#pragma once

#include "harness/model/outcome.hpp"
#include "harness/text/pattern.hpp"

#include <span>

namespace usbox {

// What a runtime prints as it dies. The pattern's group, if it has one, completes the hint.
struct LastWords {
    Pattern pattern;
    std::string hint;
};

enum class Innermost : std::uint8_t { first, last };
constexpr auto names_of(Innermost /*tag*/) {
    return name_list("first", "last");
}

// How a runtime lists the calls that an uncaught error ended.
struct TracebackForm {
    Pattern frame; // Found in one line. Its two groups are the file and the line's number.
    Innermost innermost = Innermost::first;
};

// Why a run crashed or broke a limit, in a student's words, as one line of visible text. Empty if there is
// nothing to add to its verdict. `errors` is visible text that holds both ends of its stderr.
// The first of `signs` that is found there counts.
std::string post_mortem(const Outcome& outcome, const Limits& limits, std::string_view errors,
                        std::span<const LastWords> signs);

} // namespace usbox

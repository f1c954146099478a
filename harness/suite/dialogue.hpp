#pragma once

// The steps of a test's `dialogue`.

#include "harness/text/pattern.hpp"

#include <variant>

namespace usbox {

struct ExpectText {
    std::string text;
};
struct ExpectMatch {
    Pattern pattern;
};
struct SendLine {
    std::string line;
};
struct ExpectWaiting {};
// How it must end is in the step's expectation.
struct ExpectEnd {};

using DialogueStep = std::variant<ExpectText, ExpectMatch, SendLine, ExpectWaiting, ExpectEnd>;

} // namespace usbox

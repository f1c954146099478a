#pragma once

// Questions that are answered by letting yaml-cpp parse a part of a file.

#include <cstddef>
#include <string>
#include <string_view>

namespace usbox::yaml {

// The value of one quoted scalar, given with its quotes. yaml-cpp alone would drop empty lines at its end.
std::string read_quoted(std::string_view scalar);

// The size of a start of `text` that already passes `max_depth`, if the text has brackets very many levels
// deep, and otherwise its whole size. yaml-cpp keeps all that is inside brackets in memory, at 200 bytes for
// each, before it reports any of it.
std::size_t size_worth_parsing(std::string_view text);

} // namespace usbox::yaml

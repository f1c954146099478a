#pragma once

#include <cstddef>
#include <string_view>

namespace usbox {

// A part of `text`, without its line ending. Empty if there is none such. The first line is 1.
std::string_view line_of(std::string_view text, std::size_t number);

} // namespace usbox

#pragma once

// Changes to a submitted file that undo what an editor or an upload did to it.

#include "harness/model/names.hpp"

#include <cstdint>
#include <string>

namespace usbox {

// In the order in which they are made.
enum class Repair : std::uint8_t { encoding, bom, crlf, execute_bit };
constexpr auto names_of(Repair /*tag*/) {
    return name_list("encoding", "bom", "crlf", "execute_bit");
}

// Whether a repair would change these bytes.
bool would_change(Repair repair, std::string_view bytes);
// `encoding` gives UTF-8, from UTF-16 if the bytes begin with its mark, and otherwise from Latin-1.
std::string repaired(Repair repair, std::string_view bytes);

} // namespace usbox

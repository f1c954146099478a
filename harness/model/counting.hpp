#pragma once

#include "harness/model/names.hpp"

#include <cstdint>

namespace usbox {

// How an entry's points count towards a grade.
enum class Counting : std::uint8_t {
    regular, // For the score and for the maximum.
    extra,   // For the score alone.
    penalty, // Those that it does not earn are taken off the score.
};
constexpr auto names_of(Counting /*tag*/) {
    return name_list("regular", "extra", "penalty");
}

} // namespace usbox

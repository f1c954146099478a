#pragma once

#include <cstdint>

namespace usbox {

// Of two that apply, the greater wins.
enum class ExitCode : std::uint8_t {
    success = 0,
    failure = 1,
    bad_usage = 2,
    not_judged = 3,
    interrupted = 130
};

} // namespace usbox

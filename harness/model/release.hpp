#pragma once

#include "harness/model/names.hpp"

#include <cstdint>

namespace usbox {

// When students learn of a test's result, from the earliest to the latest.
enum class Release : std::uint8_t { now, after_due, after_published, never };
constexpr auto names_of(Release /*tag*/) {
    return name_list("now", "after_due", "after_published", "never");
}

} // namespace usbox

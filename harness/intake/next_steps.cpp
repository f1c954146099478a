#include "harness/intake/next_steps.hpp"

#include <fmt/core.h>

namespace usbox {

std::string ruling_or_score(std::string_view path, std::string_view name) {
    return fmt::format("write \"take {} as {}\" in the files column of the overrides, or give a score there",
                       path, name);
}

std::string and_more(std::size_t count) {
    return count > 1 ? fmt::format(" and {} more", count - 1) : "";
}

} // namespace usbox

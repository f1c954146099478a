#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace usbox {

// Something of the host's to put in a working folder, at the relative path `name`.
struct Placement {
    enum class Kind : std::uint8_t {
        copy,
        link, // To a `source` that the run can read.
        folder,
    };

    std::filesystem::path name;
    std::filesystem::path source;
    Kind kind = Kind::copy;
};

// `top`, and those of `base` that neither share a name with one of `top` nor stand in its way.
std::vector<Placement> overlay(std::vector<Placement> base, const std::vector<Placement>& top);

} // namespace usbox

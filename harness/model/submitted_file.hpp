#pragma once

#include "harness/model/names.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace usbox {

// What became of one file that a student handed in.
struct SubmittedFile {
    enum class Fate : std::uint8_t { used, renamed, litter, unused };
    friend constexpr auto names_of(Fate /*tag*/) -> std::array<std::string_view, 4> {
        return {"used", "renamed", "litter", "unused"};
    }

    std::string path; // Visible text, as is the name.
    Fate fate = Fate::unused;
    std::string name; // That a renamed file was given.
    std::string text; // Of a source file, for staff to read. It may be cut short, or left out.
    // A digest of a graded file without its white space, and the size of that. Starter code has none.
    std::string bare_digest;
    std::size_t bare_size = 0;

    bool operator==(const SubmittedFile&) const = default;
};

} // namespace usbox

#pragma once

// How a download's names say whose each file is.

#include "harness/model/local_time.hpp"

#include <span>
#include <string>
#include <vector>

namespace usbox {

// What one path of a download stands for.
struct Claim {
    std::string id;
    std::string name;
    std::string attempt; // As the path writes it. Empty if the layout has no attempts.
    std::optional<LocalTime> time;
    bool late = false;
    std::string file; // As the student named it. Empty for a receipt or a folder.
};

struct Layout {
    std::string_view name;
    // With the groups id and file, and perhaps name, time and late.
    const char* pattern;
    // What the LMS adds that belongs to nobody, and need not be reported.
    std::string_view index;
    // The id comes after the assignment's title, and either may hold the _ between them.
    bool titled = false;
};

std::span<const Layout> lms_layouts();
// Nothing if `path` is not written as the layout writes them.
std::optional<Claim> claim_by(const Layout& layout, std::string_view path);
// One folder, file or archive for each student.
Claim plain_claim(std::string_view path, bool is_folder);

} // namespace usbox

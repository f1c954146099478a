#pragma once

// How a download's names say whose each file is. docs/lms.md has the patterns.

#include "harness/model/names.hpp"
#include "harness/model/origin.hpp"

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// In the order in which they are tried, from the most distinctive.
enum class Layout : std::uint8_t { moodle, blackboard, brightspace, canvas, gradescope, plain };
constexpr auto names_of(Layout /*tag*/) {
    return name_list("moodle", "blackboard", "brightspace", "canvas", "gradescope", "plain");
}
inline constexpr std::array lms_layouts{Layout::moodle, Layout::blackboard, Layout::brightspace,
                                        Layout::canvas, Layout::gradescope};

// What one path of a download says.
struct PathParts {
    std::string id; // Blackboard's still has the assignment's title before it.
    std::string name;
    Origin::Naming naming = Origin::Naming::person;
    std::string attempt; // Its time, as the path writes it. Empty if the layout has no attempts.
    bool is_late = false;
    bool has_late_marks = false; // Names of its form say so if they are late.
    std::string folder;          // All before the file, where the LMS takes feedback back under such names.
    std::string serial;          // Canvas's number for the file.
    std::string file;            // As the student named it. Empty for a receipt or a folder.
    bool is_online_entry = false;
    bool is_only_numbers = false; // Nothing but the id and the serial marks the name as Canvas's.
};

// Nothing if `path` is not written as the layout writes them. The plain layout takes any path, as a file's.
std::optional<PathParts> parse_path(Layout layout, std::string_view path);

// Whether the suite asks for a file of this name.
using IsWanted = std::function<bool(std::string_view)>;

// In Canvas, "team_1_101_901_main.c" is the file main.c of the user 101, in the group team_1, or else the
// file 901_main.c of the user 1. It is the second if the suite wants 901_main.c and not main.c. Otherwise it
// is read in the way that agrees with the rest of the download.
void reread_canvas_groups(std::span<PathParts* const> download, const IsWanted& is_wanted = {});

// The file that the LMS adds about the whole download, if it adds one.
std::string_view index_file_of(Layout layout);

} // namespace usbox

#pragma once

#include "harness/model/placement.hpp"
#include "harness/model/units.hpp"
#include "harness/os/fd.hpp"

#include <optional>

namespace usbox {

// Copies a folder that a hostile build may have filled into the empty folder `to`, and lists the copy in
// order of name. A link to a file inside it becomes that file; other links and special files are left
// out. Nothing if the copy would take more than `most`, or nest too deeply.
std::optional<std::vector<Placement>> copy_tree(const os::Fd& from, const std::filesystem::path& to,
                                                std::optional<Bytes> most);

} // namespace usbox

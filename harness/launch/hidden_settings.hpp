#pragma once

// A tool that keeps files in /etc or /var/lib, and that the sandbox does not know, fails like a faulty
// program. But it names the file that it could not open.

#include "harness/box/view.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// The paths in /etc, /var/lib and /usr, on the lines of `errors` that complain of a missing or unreadable
// file.
std::vector<std::string> files_complained_of(std::string_view errors);

// Throws, with the `mounts:` line, if one of those is on the host for anyone to read, but not in `view`.
void check_for_hidden_settings(std::string_view errors, const View& view);

} // namespace usbox

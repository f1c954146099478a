#pragma once

#include "harness/os/file.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// Whether dpkg's `status` says that a package shipped the settings file `path` with these `contents`.
bool was_shipped(std::string_view status, std::string_view path, std::string_view contents);

// A settings file that is still as its package shipped it holds no secret of the host's.
class PackagedSettings {
public:
    // False on a host without dpkg.
    bool is_unedited(const std::string& path);

private:
    std::optional<os::Contents> status_;
};

} // namespace usbox

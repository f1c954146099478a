#pragma once

#include "harness/os/lease.hpp"

#include <string>

#include <gmock/gmock.h>

namespace usbox::testing {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

// A temporary folder that any user may write in.
class Workspace {
public:
    Workspace();

    [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
    [[nodiscard]] std::string operator/(const std::string& name) const { return path() / name; }
    // Creates the folders on the way.
    void write(const std::string& name, std::string_view text, mode_t mode = 0644) const;
    // Empty if there is no such file.
    [[nodiscard]] std::string read(const std::string& name) const;
    [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(path() / name); }

private:
    os::LeasedDirectory folder_;
};

} // namespace usbox::testing

#pragma once

// What an autograder and a students' bundle both need, to carry a suite and this harness to another machine.

#include "harness/suite/suite.hpp"

namespace usbox {

// The harness, its helper and any libraries that it has loaded, by the name that each has in a zip.
std::map<std::string, std::filesystem::path> own_programs();

// From the suite's folder. Nothing for a file of the system's, which the other machine has too. Throws
// InputError for any other file outside that folder.
std::optional<std::filesystem::path> packed_name(const Suite& suite, const std::filesystem::path& file);
// Throws InputError for a mount that depends on where the suite lies.
void require_system_mount(const Suite& suite, const std::filesystem::path& mount);

bool is_executable(const std::filesystem::path& file);

} // namespace usbox

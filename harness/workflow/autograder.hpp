#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace usbox {

// Writes a zip that Gradescope can run: the suite with its files, this harness with its libraries, and the
// two scripts that the platform calls. `setup` is the instructor's own script, and `timeout` the platform's,
// such as "10m". Throws InputError for a suite that depends on something which cannot be packed.
void write_autograder(const std::filesystem::path& suite_file,
                      const std::optional<std::filesystem::path>& setup, std::string_view timeout,
                      const std::filesystem::path& zip_file);

} // namespace usbox

#pragma once

#include <filesystem>
#include <optional>

namespace usbox {

// Writes a zip that Gradescope can run: the suite with its files, this harness with its libraries, and the
// two scripts that the platform calls. `setup` is the instructor's own script. Throws InputError for a suite
// that depends on something which cannot be packed.
void write_autograder(const std::filesystem::path& suite_file,
                      const std::optional<std::filesystem::path>& setup,
                      const std::filesystem::path& zip_file);

} // namespace usbox

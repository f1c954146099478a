#pragma once

#include "harness/cli/exit_code.hpp"
#include "harness/model/event.hpp"

#include <filesystem>

namespace usbox {

// A file name that stands for `name` and for no other. Nothing in it leads out of a folder.
std::string file_name_for(std::string_view name);

// Throws unless a file can be written at `path`, whose folders it creates.
void require_writable(const std::filesystem::path& path);

// Writes one suite's reports and logs from its events.
class OutputFolder {
public:
    // Throws if it cannot be written to, so that no run is wasted.
    explicit OutputFolder(std::filesystem::path path);

    void operator()(const Event& event);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    // One file that cannot be written does not cost the others, nor the run.
    void write(const std::filesystem::path& name, std::string_view text);
    // Says where the reports are, or what could not be written.
    [[nodiscard]] ExitCode conclude() const;

private:
    void write_grades(const Report& report);

    std::filesystem::path path_;
    std::vector<std::string> failures_;
};

} // namespace usbox

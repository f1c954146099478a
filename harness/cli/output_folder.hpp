#pragma once

#include "harness/cli/exit_code.hpp"
#include "harness/model/event.hpp"
#include "harness/os/fd.hpp"
#include "harness/store/result_store.hpp"

#include <set>

namespace usbox {

// A file name that stands for `name` and for no other. Nothing in it leads out of a folder.
std::string file_name_for(std::string_view name);

// Throws unless a file can be written at `path`, whose folders it creates.
void require_writable(const std::filesystem::path& path);

// One suite's store, logs and reports.
class OutputFolder {
public:
    // Throws if it cannot be written to, so that no run is wasted, or if another harness is using it.
    explicit OutputFolder(std::filesystem::path path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] ResultStore& store() { return *store_; }

    // Writes the logs.
    void operator()(const Event& event);
    void set_gradebook(std::optional<std::string> text) { gradebook_ = std::move(text); }
    // Writes the reports, and notes on them whose grades have moved. Anything less than a whole class goes to
    // a folder of its own rather than replace one.
    void publish(Report& report);
    // Says where the reports are, or what could not be written.
    [[nodiscard]] ExitCode conclude() const;

private:
    // One file that cannot be written does not cost the others, nor the run.
    void write(const std::filesystem::path& path, std::string_view text);
    void write_grades(const Report& report);
    void protect_earlier_grades(Report& report);

    std::filesystem::path path_;
    std::filesystem::path reports_;
    os::Fd lock_;
    std::unique_ptr<ResultStore> store_;
    std::optional<std::string> gradebook_;
    std::set<std::string> written_; // A folder stands for all that is in it.
    std::vector<std::string> failures_;
};

} // namespace usbox

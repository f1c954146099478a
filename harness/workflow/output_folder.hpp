#pragma once

#include "harness/model/event.hpp"
#include "harness/os/fd.hpp"
#include "harness/store/result_store.hpp"
#include "harness/workflow/observer.hpp"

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

    void write_log(const TestLogged& logged);
    // Writes the reports, and notes on them whose grades have moved. Anything less than a whole class goes to
    // a folder of its own rather than replace one.
    Publication publish(Report& report, const std::optional<std::string>& gradebook);

private:
    // One file that cannot be written does not cost the others, nor the run.
    void write(const std::filesystem::path& path, std::string_view text);
    void write_grades(const Report& report);
    void move_out_feedback_but(const std::set<std::string>& names);
    void write_gradebook(const std::optional<std::string>& gradebook, std::vector<std::string>& notes);
    void write_suggestions(const Report& report);
    void protect_earlier_grades(Report& report);
    void keep_copy_of_grades();

    std::filesystem::path path_;
    std::filesystem::path reports_; // Where they go: the folder itself, or one within it.
    os::Fd lock_;
    std::unique_ptr<ResultStore> store_;
    Publication publication_;
};

} // namespace usbox

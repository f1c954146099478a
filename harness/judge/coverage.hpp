#pragma once

// --coverage: takes the counts of instrumented programs out of their sandboxes.
//
// The programs are told to write them in the box's temporary folder, and can write nowhere else. What they
// leave there is not trusted. No link is followed, each file must have its format's shape, and a .gcda file
// is written only within the user's folder, beside the .gcno file of the same compilation.

#include "harness/judge/gcda.hpp"
#include "harness/model/units.hpp"
#include "harness/os/fd.hpp"

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace usbox {

class Coverage {
public:
    explicit Coverage(const std::filesystem::path& folder) : folder_(std::filesystem::canonical(folder)) {}

    // Adds the variables, but for any that the test has set itself. `temporary` is the box's folder.
    static void direct_counts(std::vector<std::string>& environment, const std::string& temporary);
    // Takes what a test has left in that folder. A sparse or linked file takes less room there than its
    // size, so the sizes of the files that are taken must fit within its `disk` limit too. Thread-safe.
    void collect(const os::Fd& temporary, std::optional<Bytes> disk);
    // Adds the counts to those that the folder has already, and returns notes on what was taken and what not.
    std::vector<std::string> finish();

private:
    // `path` is where the folder would be, had the program written to the host. Each file's size is
    // taken from `room`.
    void collect_folder(const os::Fd& folder, const std::filesystem::path& path, int depth, Bytes& room);
    void take_counts(const os::Fd& file, const std::filesystem::path& path);
    void take_profile(const os::Fd& file);
    void leave_out(const std::string& name, const std::string& reason);

    std::filesystem::path folder_;
    std::mutex mutex_;
    std::map<std::filesystem::path, Gcda> counts_;
    std::size_t profiles_ = 0;
    std::map<std::string, std::set<std::string>> left_out_; // By the reason.
};

} // namespace usbox

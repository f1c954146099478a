#pragma once

// A class's downloads on disk. They are listed and sorted at once, and unpacked only as far as is asked.

#include "harness/intake/raw_submission.hpp"
#include "harness/intake/tree.hpp"
#include "harness/intake/uploads.hpp"
#include "harness/suite/suite.hpp"

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace usbox {

struct Class {
    std::vector<Submission> submissions; // In natural order of id.
    std::vector<std::string> notes;      // The layouts that were recognised, and what belongs to nobody.
    std::vector<FileSources> sources;    // For each submission.
};

struct IntakeOptions {
    bool single = false; // Each download is one submission.
    std::optional<Layout> layout;
    bool reads_commits = false; // For the times of cloned repositories.
};

// For each listing, the paths to unpack and the quota that each counts against.
using UnpackingPlan = std::vector<std::unordered_map<std::string, Quota*>>;

class Downloads {
public:
    // Each path is a folder or an archive. Throws InputError if a whole download cannot be read.
    Downloads(const Suite& suite, std::span<const std::string> paths, const IntakeOptions& options);

    [[nodiscard]] const std::vector<Upload>& uploads() const { return sorted_.uploads; }
    [[nodiscard]] const std::vector<std::string>& notes() const { return sorted_.notes; }
    // What is unpacked lives here, for as long as this object does.
    [[nodiscard]] const std::filesystem::path& unpacked_folder() const { return unpack_folder_.path(); }
    // Of the contents of all the uploads, which it does not unpack.
    [[nodiscard]] std::string digest(const Suite& suite) const;

    // A raw submission for each of the uploads that are `chosen`, with what the suite may need unpacked.
    // `renames` are the instructor's, for each of those.
    std::vector<RawSubmission> unpack(const Suite& suite, std::span<const std::size_t> chosen,
                                      std::vector<std::vector<Rename>> renames);
    // Finds each program's files. Throws std::invalid_argument for a rename of a file that is not there.
    void open(const Suite& suite, RawSubmission& raw);

private:
    struct Source {
        std::string given; // As the user named it.
        std::filesystem::path path;
        bool is_packed = false;
    };

    void add(const Suite& suite, const std::string& given, bool single);
    void read_commit_times();
    void unpack_planned(const UnpackingPlan& plan);
    std::vector<std::string> read_items(std::size_t listing, std::span<const std::size_t> items);
    std::vector<Item> read_packed(const Source& source, const AllowanceFor& allowance_for);

    UnpackFolder unpack_folder_;
    std::vector<Source> sources_;
    std::vector<Listing> listings_;
    SortedClass sorted_;
};

// An id for each path that is one submission: its last name, with as many folders before that as tell it
// from the others. `paths` are absolute, and a file's has no extension.
std::vector<std::string> ids_for_single_paths(std::span<const std::filesystem::path> paths);

} // namespace usbox

#pragma once

// Hands each submission's graded files to a tool that looks for copies: one folder each, named by its id.
// It only ever creates files. So nothing of anyone's is lost, and shards can share the folder.

#include "harness/model/evidence.hpp"
#include "harness/suite/submission.hpp"

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace usbox {

class ExportFolder {
public:
    // Throws UsageError if the folder is within a download or the output folder, or if a submission's folder
    // there holds anything but that submission's files. Throws std::system_error if it cannot be written to.
    ExportFolder(std::filesystem::path path, std::span<const Submission> submissions,
                 std::span<const std::string> downloads, const std::filesystem::path& output_folder);

    // `evidence` is in the order of the submissions. Returns false if any could not be written.
    [[nodiscard]] bool write(std::span<const Evidence> evidence, std::vector<std::string>& notes) const;

private:
    std::filesystem::path path_;
    std::span<const Submission> submissions_;
};

} // namespace usbox

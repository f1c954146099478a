#pragma once

// Times cloned repositories by their last commits:
// - An upload is a repository if all of it lies in one folder that has a .git.
// - An LMS's download has none: a .git there is only something that a student packed with the work.
// - A repository that cannot be read is not taken to be on time. Nor is an upload that is no repository, if
// at
//   least half of the class's are.
// - A commit's time is moved to the course's zone. If that is not known, it stays on the committer's clock,
//   and is in doubt where that differs from most of the class's.

#include "harness/intake/git_objects.hpp"
#include "harness/intake/time_zone.hpp"
#include "harness/intake/uploads.hpp"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// When a commit was made, by its committer's line. Throws UnreadableRepository.
Timestamp commit_time(std::string_view commit);

// What stands for an upload's .git: the folder itself, or the files within it if it is in an archive.
struct Repository {
    std::size_t upload = 0;
    std::vector<UploadedFile> files; // Named by their paths within .git, so the folder's own name is empty.
};

// Nothing if any upload is from an LMS.
std::vector<Repository> find_repositories(std::span<const Upload> uploads);

// A repository's files as they lie in a folder, or as they have been unpacked. No link is followed.
GitFiles git_files_in(const std::filesystem::path& folder);
GitFiles git_files_among(std::span<const UploadedFile> files, std::span<const Listing> listings);

void time_by_commits(std::span<const Repository> repositories,
                     const std::function<GitFiles(const Repository&)>& open, const TimeZone& zone,
                     std::span<Upload> uploads);

} // namespace usbox

#pragma once

// Which of a group's submissions stands for it:
// - If staff have named the files of some, only those are considered.
// - One with no work in it, such as a partner's report, is passed over. If staff gave it a time, they meant
//   another, and must look.
// - Of the others the latest counts. Without times, they must have the same score.
// - If the one that counts has a zero or a failed build, staff must look where another needs review, has a
//   higher score, or has a file that it lacks.

#include "harness/model/exact.hpp"
#include "harness/model/local_time.hpp"
#include "harness/model/result.hpp"

#include <optional>
#include <span>
#include <string>

namespace usbox {

struct GroupUpload {
    const Sheet* sheet = nullptr;
    std::optional<LocalTime> time;
    std::optional<Exact> score; // After lateness. Empty if it needs review.
    bool has_ruled_files = false;
    bool has_ruled_time = false;
};

struct GroupChoice {
    std::optional<std::size_t> upload;
    std::string doubt; // Why none was chosen, and what staff can do.
};

// There must be an upload.
GroupChoice choose_group_work(std::span<const GroupUpload> uploads);

} // namespace usbox

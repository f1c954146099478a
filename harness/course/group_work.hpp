#pragma once

// Which of a group's submissions stands for it:
// - One with no work in it, such as a partner's report, is passed over.
// - Of the others the latest counts. Without times, they must have the same score.
// - If the one that counts has a zero or a failed build, and lacks a file that another had, staff must look.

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
};

struct GroupChoice {
    std::optional<std::size_t> upload;
    std::string doubt; // Why none was chosen.
};

// There must be an upload.
GroupChoice choose_group_work(std::span<const GroupUpload> uploads);

} // namespace usbox

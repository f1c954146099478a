#pragma once

#include "harness/course/settlement.hpp"
#include "harness/intake/intake.hpp"
#include "harness/workflow/requests.hpp"

#include <span>
#include <vector>

namespace usbox {

std::vector<Origin> origins_of(std::span<const Upload> uploads);

// The places of the submissions that --only or --shard choose, or of all. Throws UsageError.
std::vector<std::size_t> choose_submissions(const GradeRequest& request, const Settlement& settlement);

// What the overrides say of a submission's files.
std::vector<Rename> renames_for(const Handin& handin);

// Unpacks the chosen uploads and finds their files, as the overrides say. Throws InputError about the row of
// an override that names a file which is not there.
Class open_class(const Suite& suite, Downloads& downloads, const Settlement& settlement,
                 std::span<const std::size_t> chosen);

} // namespace usbox

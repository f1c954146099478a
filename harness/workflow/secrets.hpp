#pragma once

// The one place that says which of the host's paths no program may see, whatever a suite mounts:
// - each suite's own file, inputs, answers and reference, for every suite of the command;
// - all that the command writes, and earlier results, since those quote the answers;
// - the class's work, packed and unpacked, and the tables about its students.
// The sandbox adds the home folders. What a student may be *told* is decided in reports/feedback.hpp.

#include "harness/package/package.hpp"
#include "harness/workflow/requests.hpp"

namespace usbox {

PathSet secrets_of(const RunRequest& request, std::span<const Suite> suites);
// `unpacked` is the folder in which the downloads' archives were opened.
PathSet secrets_of(const GradeRequest& request, const Suite& suite, const std::filesystem::path& unpacked);
PathSet secrets_of(const VerifyRequest& request, std::span<const Package> packages);

} // namespace usbox

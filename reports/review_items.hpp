#pragma once

// What staff need in order to settle one submission: the files to read, and the rows to put in the overrides.

#include "harness/model/result.hpp"

#include <span>
#include <string>
#include <vector>

namespace usbox {

// Whether a finding's text has `path` as a whole path, and not as a part of another.
bool names_path(std::string_view text, std::string_view path);

// Each of these gives places in `files`.
inline constexpr std::size_t most_files_to_read = 50;
// Those that were used, and then the unused ones that a finding names, and then, if the files are in doubt,
// the other unused ones.
std::vector<std::size_t> files_worth_reading(std::span<const SubmittedFile> files, const Findings& findings);
// Those that the reasons for a review name, and then the unused ones. If they name none, those worth reading.
std::vector<std::size_t> files_in_question(std::span<const SubmittedFile> files, const Findings& findings);
// The one that was graded under this name in the working folder. Nothing if that is not certain.
std::optional<std::size_t> file_graded_as(std::span<const SubmittedFile> files, std::string_view name);

// Whether nothing holds its grade but missing marks.
bool awaits_only_marks(const Sheet& sheet);

// A row that would settle a review.
struct OverrideRow {
    std::string purpose;
    std::string header; // The first line that the overrides must have for it.
    std::string row;
    bool needs_new_header = false; // There is no such file yet, or it lacks the column.
};
// In the layout of the instructor's own overrides. Empty if no override can settle it.
std::vector<OverrideRow> override_rows(const Report& report, const Sheet& sheet);

} // namespace usbox

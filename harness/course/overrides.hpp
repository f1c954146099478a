#pragma once

#include "harness/course/staff_cells.hpp"
#include "harness/course/table.hpp"
#include "harness/course/terms.hpp"
#include "harness/model/local_time.hpp"

#include <optional>
#include <string>
#include <vector>

namespace usbox {

// "take hw3.c as stats.c"
struct FileOverride {
    std::string path;
    std::string name;
};

// One row of the overrides: what staff have ruled for a student or a group.
struct Override {
    std::string id; // Visible text, as are the name and the note.
    std::string name;
    std::optional<Points> score;
    std::optional<SignedPoints> adjust;
    std::optional<LocalTime> due; // As an extension has moved it.
    std::optional<LocalTime> submitted;
    std::vector<FileOverride> files;
    std::string note;
    Mark mark;
};

// Reports what is wrong with a row by itself. Whom it is about is for `apply_overrides` to say.
std::vector<Override> read_overrides(const Table& table, const Terms& terms, Diagnostics& diagnostics);

} // namespace usbox

#pragma once

#include "harness/suite/suite.hpp"
#include "harness/text/diagnostics.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace usbox {

struct TableFile {
    std::string name;
    std::string bytes;

    // Throws InputError.
    static TableFile read(const std::string& file);
};

// An entry that staff mark by hand.
struct ManualEntry {
    std::string name;
    Points most;
};

// All that turns a class's sheets into its grades. It is plain data, so that shards can carry it to `merge`.
struct Terms {
    std::optional<LocalTime> due;
    std::optional<LatePolicy> late;
    bool is_all_on_time = false; // Staff say so, whatever the download does.
    bool holds_if_suspect = false;
    bool has_starter = false;           // Staff have said what the starter code is.
    std::vector<std::string> own_files; // The names of the suite's files that are built with each student's.
    std::optional<TableFile> roster;
    std::optional<TableFile> overrides;
    std::vector<ManualEntry> manual_entries; // None if this grade leaves them out.
    std::optional<TableFile> marks;
    // The overrides' times that name a zone, on the course's clock. `merge` may run in another zone.
    std::map<std::string, LocalTime> zoned_times;
    std::optional<TableFile> gradebook;
    std::optional<std::string> gradebook_column;
    bool gradebook_scale = false;
    // Format 1 took a bare number as days, and let an extension through that had no effect.
    bool is_from_format_1 = false;
};

} // namespace usbox

#pragma once

#include <filesystem>
#include <optional>

namespace usbox {

class Coverage;
class ResultStore;
class SuiteEdits;

struct RunOptions {
    std::optional<unsigned> workers; // By default, as many as there are CPUs and as fit in memory.
    bool fail_fast = false;
    bool has_failed = false;          // In an earlier suite, which with `fail_fast` leaves this one unrun.
    bool stops_at_time_limit = false; // A submission that runs out of time once runs no more tests.
    bool logs = false;
    bool announces_work = false; // With WorkerBusy events.
    bool update_expected = false;
    SuiteEdits* suite_edits = nullptr; // Takes the updates of expected texts that stand in the suite.
    Coverage* coverage = nullptr;      // Takes the counts that programs built for coverage leave.
    unsigned repeat = 1;
    bool reuse = false;
    ResultStore* store = nullptr;                     // Takes each result as it finishes.
    std::optional<std::filesystem::path> keep_folder; // Gets a copy of each test's working folder.
};

} // namespace usbox

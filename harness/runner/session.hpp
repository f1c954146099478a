#pragma once

#include "harness/model/event.hpp"
#include "harness/runner/builder.hpp"
#include "harness/runner/result_key.hpp"
#include "harness/store/result_store.hpp"

#include <deque>

namespace usbox {

struct RunOptions {
    std::optional<unsigned> workers; // By default, as many as there are CPUs and as fit in memory.
    bool fail_fast = false;
    bool has_failed = false; // In an earlier suite, which with `fail_fast` leaves this one unrun.
    bool logs = false;
    bool announces_work = false; // With WorkerBusy events.
    bool update_expected = false;
    unsigned repeat = 1;
    bool reuse = false;
    ResultStore* store = nullptr;                     // Takes each result as it finishes.
    std::optional<std::filesystem::path> keep_folder; // Gets a copy of each test's working folder.
    std::filesystem::path cache_folder;
    PathSet secrets; // All that no mount may show, the suite's own among them.
};

// Runs one suite on submissions, and keeps its boxes and the suite's own builds between calls.
class Session {
public:
    Session(const Suite& suite, Host& host, const RunOptions& options, std::stop_token interrupt);

    // Builds and tests on worker threads, and tells `events` as it goes. One sheet for each submission.
    std::vector<Sheet> run(std::span<const Submission> submissions, const EventSink& events);
    // Whether the sandbox has the tools that a language needs.
    bool can_build(const Language& language);

private:
    class Batch;

    const Suite& suite_;
    Host& host_;
    const RunOptions& options_;
    std::stop_token interrupt_;
    Stages stages_;
    Builder builder_;
    std::vector<std::unique_ptr<Build>> own_builds_; // Of the programs that take nothing from a submission.
    std::deque<Crew> crews_;
    ResultKeys keys_;
};

} // namespace usbox

#pragma once

#include "harness/box/host.hpp"
#include "harness/model/event.hpp"
#include "harness/suite/suite.hpp"

#include <stop_token>

namespace usbox {

struct RunOptions {
    std::optional<unsigned> workers; // By default, as many as there are CPUs and as fit in memory.
    bool fail_fast = false;
    bool has_failed = false; // In an earlier suite, which with `fail_fast` leaves this one unrun.
    bool logs = false;
    bool update_expected = false;
    std::filesystem::path cache_folder;
    std::vector<std::filesystem::path> secrets; // All that no mount may show, the suite's own among them.
};

// Builds and runs a suite's tests on worker threads, and tells `events` as it goes.
Report run_suite(const Suite& suite, Host& host, const RunOptions& options, const EventSink& events,
                 const std::stop_token& interrupt);

// Reports every test as a harness error, for a host that can run none.
Report refuse_suite(const Suite& suite, const std::string& reason, const EventSink& events);

} // namespace usbox

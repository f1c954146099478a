#pragma once

#include "harness/judge/updater.hpp"
#include "harness/runner/machine.hpp"
#include "harness/runner/result_cache.hpp"
#include "harness/runner/session.hpp"

namespace usbox {

// What all the tasks of one batch share. Thread-safe.
struct BatchContext {
    // Calls `work` with a log, and passes on what it wrote there.
    template <typename Work>
    void logged(std::string_view submission, const std::string& name, Work work) const {
        std::string text;
        EventLog::Sink sink;
        if (options.logs) {
            sink = [&](std::string_view line) { text += line; };
        }
        EventLog log(sink);
        work(log);
        if (!text.empty()) {
            events(TestLogged{.submission = submission, .name = name, .log = text});
        }
    }

    Session::Resources& resources;
    const Suite& suite;
    const RunOptions& options;
    const EventSink& events;
    Updater& updater;
    ResultCache& cache;
    Machine& machine;
};

} // namespace usbox

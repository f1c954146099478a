#pragma once

#include "harness/judge/output_check.hpp"
#include "harness/judge/suite_edits.hpp"
#include "harness/model/event.hpp"

namespace usbox {

// Writes expected files for --update-expected. Thread-safe.
class Updater {
public:
    // Proposals for texts that stand in the suite are passed on to `edits`.
    Updater(const EventSink& events, SuiteEdits* edits) : events_(events), edits_(edits) {}

    // Writes the file unless it matches already. The first proposal for a file settles it, and a later one
    // that differs is returned as a fault.
    std::optional<std::string> accept(const Proposal& proposal, const Test& test);

private:
    const EventSink& events_;
    SuiteEdits* edits_;
    std::mutex mutex_;
    std::set<std::filesystem::path> settled_;
};

} // namespace usbox

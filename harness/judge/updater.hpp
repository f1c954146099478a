#pragma once

#include "harness/judge/output_check.hpp"
#include "harness/model/event.hpp"

namespace usbox {

// Writes expected files for --update-expected. Thread-safe.
class Updater {
public:
    explicit Updater(const EventSink& events) : events_(events) {}

    // Writes the file unless it matches already. The first proposal for a file settles it, and a later one
    // that differs is returned as a fault.
    std::optional<std::string> accept(const Proposal& proposal);

private:
    const EventSink& events_;
    std::mutex mutex_;
    std::set<std::filesystem::path> settled_;
};

} // namespace usbox

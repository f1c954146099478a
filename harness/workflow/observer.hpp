#pragma once

#include "harness/box/host.hpp"
#include "harness/model/event.hpp"

#include <set>

namespace usbox {

// What became of one suite's reports.
struct Publication {
    std::set<std::string> paths; // A folder stands for all that is in it.
    std::vector<std::string> failures;
};

// Shows a person what the pipeline does. The pipeline itself prints nothing.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    // Whether it shows what each worker is busy with.
    [[nodiscard]] virtual bool shows_progress() const = 0;

    // Lines of visible text that say what would be run.
    virtual void on_listing(std::string_view text) = 0;
    virtual void on_no_sandbox(const Unavailable& unavailable) = 0;
    virtual void on_event(const Event& event) = 0;
    // No more events will come until something else has been shown.
    virtual void on_pause() = 0;
    virtual void on_published(const Report& report, const Publication& publication) = 0;
    virtual void on_combined_junit(const std::string& path) = 0;
};

} // namespace usbox

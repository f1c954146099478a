#pragma once

#include "harness/workflow/observer.hpp"
#include "reports/terminal.hpp"

#include <mutex>
#include <thread>

namespace usbox {

// Shows the pipeline's work on stdout and stderr. On a terminal it keeps the progress moving while no test
// ends. Thread-safe.
class PipelineConsole final : public Observer {
public:
    enum class Show : std::uint8_t {
        tests,    // Each as it ends, and then a summary.
        replay,   // The same with each event log, and with a student's failures in full.
        promises, // Only progress until the time limit is known, and then a package's table.
        summary,
    };

    explicit PipelineConsole(Show show);

    [[nodiscard]] bool shows_progress() const override { return style_.interactive; }
    void on_listing(std::string_view text) override;
    void on_no_sandbox(const Unavailable& unavailable) override;
    void on_event(const Event& event) override;
    void on_pause() override;
    void on_published(const Report& report, const Publication& publication) override;
    void on_combined_junit(const std::string& path) override;

private:
    void tick(const std::stop_token& stop);
    void show_report(const Report& report);

    Show show_;
    TerminalStyle style_;
    std::mutex mutex_;
    TerminalReporter reporter_;
    std::jthread ticker_; // Started by the first event, so that it comes after Interrupts.
};

} // namespace usbox

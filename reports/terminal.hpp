#pragma once

#include "reports/progress.hpp"

namespace usbox {

// Shows a run to a person as it goes.
class TerminalReporter {
public:
    using Write = std::function<void(std::string_view)>;
    using Now = std::function<Clock::time_point()>;

    TerminalReporter(Write write, TerminalStyle style, Now now = Clock::now)
        : write_(std::move(write)), style_(style), now_(std::move(now)) {}

    void operator()(const Event& event);
    // Draws the progress again, for a terminal that is now so wide.
    void refresh(std::size_t width);
    // Writes `text` where the progress was, and the progress again below it.
    void print(std::string_view text);
    // For a run that ends without a summary.
    void erase_progress();

private:
    void start(const SuiteStarted& started);
    void show(const BuildResult& build);
    void show(std::span<const TestEvidence> results);
    void show(const Sheet& sheet);
    void finish(const Report& report);

    Write write_;
    TerminalStyle style_;
    Now now_;
    std::optional<Progress> progress_; // Only while a run is shown on a terminal.
    std::size_t progress_lines_ = 0;
    std::size_t name_width_ = 0;
    std::size_t updated_ = 0;
    bool is_class_ = false;
    bool started_ = false;
};

} // namespace usbox

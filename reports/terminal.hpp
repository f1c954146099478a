#pragma once

#include "harness/model/diagnosis.hpp"
#include "harness/model/event.hpp"
#include "reports/style.hpp"

namespace usbox {

std::string diagnosis_text(const Diagnosis& diagnosis, const TerminalStyle& style);

// Shows a run to a person as it goes.
class TerminalReporter {
public:
    using Write = std::function<void(std::string_view)>;

    TerminalReporter(Write write, TerminalStyle style) : write_(std::move(write)), style_(style) {}

    void operator()(const Event& event);
    // What comes at the end: the failures again, the notes and the totals.
    void summarise(const Report& report);
    // For a run that ends without a summary.
    void erase_bar();
    // Each failure with what it printed.
    [[nodiscard]] std::string failures_of(const Report& report, const Sheet& sheet) const;

private:
    void start(const SuiteStarted& started);
    void show(const BuildResult& build);
    void show(std::span<const TestResult> results);
    void show(const Sheet& sheet);
    void finish(const Report& report);

    [[nodiscard]] std::string line_for(const TestResult& result) const;
    [[nodiscard]] std::string progress_bar() const;
    // Prints the lines, or if there are none only moves the bar, now and then.
    void progress(std::string_view lines);
    // Writes `text` where the progress bar was, and the bar again below it.
    void print(std::string_view text);

    Write write_;
    TerminalStyle style_;
    std::size_t total_ = 0;
    std::size_t done_ = 0;
    std::size_t failed_ = 0;
    std::size_t updated_ = 0;
    bool is_class_ = false;
    bool running_ = false;
    bool bar_shown_ = false;
    Clock::time_point bar_drawn_;
};

} // namespace usbox

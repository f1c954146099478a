#include "harness/cli/pipeline_console.hpp"

#include "harness/cli/console.hpp"
#include "harness/text/strings.hpp"
#include "reports/promise_table.hpp"
#include "reports/summary.hpp"

#include <condition_variable>

#include <fmt/core.h>

namespace usbox {

PipelineConsole::PipelineConsole(Show show)
    : show_(show), style_(style_of_stdout()), reporter_(print, style_) {}

void PipelineConsole::on_listing(std::string_view text) {
    print(text);
}

void PipelineConsole::on_no_sandbox(const Unavailable& unavailable) {
    print_error(unavailable);
}

void PipelineConsole::on_event(const Event& event) {
    if (show_ == Show::promises && !style_.interactive) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    if (style_.interactive && !ticker_.joinable()) {
        ticker_ = std::jthread([this](const std::stop_token& stop) { tick(stop); });
    }
    if (const auto* logged = std::get_if<TestLogged>(&event); logged != nullptr && show_ == Show::replay) {
        reporter_.print(logged->log);
    }
    reporter_(event);
}

void PipelineConsole::tick(const std::stop_token& stop) {
    constexpr std::chrono::milliseconds interval(100);
    std::condition_variable_any stop_signal;
    std::unique_lock lock(mutex_);
    while (!stop_signal.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
        reporter_.refresh(style_of_stdout().width);
    }
}

void PipelineConsole::on_pause() {
    const std::scoped_lock lock(mutex_);
    reporter_.erase_progress();
}

void PipelineConsole::on_published(const Report& report, const Publication& publication) {
    const std::scoped_lock lock(mutex_);
    tell_github(report);
    show_report(report);
    // The next suite starts afresh.
    reporter_ = TerminalReporter(print, style_of_stdout());

    for (const std::string& failure : publication.failures) {
        print_error(failure);
    }
    if (publication.failures.empty()) {
        std::string lines;
        for (const std::string& path : publication.paths) {
            lines +=
                heading(style_, Colour::green, lines.empty() ? "Reports" : "") + visible_line(path) + "\n";
        }
        print(lines);
    }
}

void PipelineConsole::show_report(const Report& report) {
    const TerminalStyle style = style_of_stdout();
    if (show_ == Show::promises) {
        print(promise_table(report, style));
        return;
    }
    if (show_ == Show::summary) {
        print(summary_text(style, report));
        return;
    }
    // A class's summary leaves the failures out.
    if (show_ == Show::replay && report.kind == Report::Kind::grade) {
        for (const Sheet& sheet : report.sheets) {
            print(failures_text(style, {}, sheet));
        }
    }
    reporter_(SuiteFinished{report});
}

void PipelineConsole::on_combined_junit(const std::string& path) {
    print(fmt::format("{}{}\n", margin, visible_line(path)));
}

} // namespace usbox

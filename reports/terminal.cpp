#include "reports/terminal.hpp"

#include "harness/model/overloaded.hpp"
#include "harness/text/strings.hpp"
#include "reports/summary.hpp"
#include "reports/wording.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace usbox {

void TerminalReporter::operator()(const Event& event) {
    if (progress_) {
        match(
            event, [&](const WorkerBusy& busy) { progress_->note(busy, now_()); },
            [&](const TestFinished& test) { progress_->note(test); },
            [&](const SheetFinished& sheet) { progress_->note(sheet); }, [](const auto&) {});
    }
    match(
        event, [&](const SuiteStarted& started) { start(started); },
        [&](const BuildFinished& build) { show(build.result); },
        [&](const TestFinished& test) { show(test.results); },
        [&](const ExpectedUpdated& update) {
            ++updated_;
            print(item(style_, Colour::yellow, update.created ? "CREATED" : "UPDATED",
                       visible_line(update.file)));
        },
        [&](const SheetFinished& finished) { show(finished.sheet); },
        [&](const SuiteFinished& finished) { finish(finished.report); }, [](const auto&) {});
}

void TerminalReporter::start(const SuiteStarted& started) {
    is_class_ = started.submissions > 0;
    started_ = true;
    name_width_ = std::min({started.longest_name, style_.width / 4, std::size_t{32}});
    if (style_.interactive) {
        progress_.emplace(started, now_());
    }
    const char* starts = started.modes.startup == Startup::warm ? "warm starts allowed" : "cold starts";
    print(item(style_, Colour::green, "Running",
               fmt::format("{}: {}{} on {} ({} isolation, {} accounting, {})", visible_line(started.suite),
                           counted(started.tests, "test"),
                           is_class_ ? " for " + counted(started.submissions, "submission") : "",
                           counted(started.workers, "worker"), name_of(started.modes.isolation),
                           name_of(started.modes.accounting), starts)));
}

void TerminalReporter::show(const Sheet& sheet) {
    if (is_class_ && !style_.interactive) {
        const std::string points =
            sheet.grade.raw_score ? out_of(*sheet.grade.raw_score, sheet.grade.max_score) : "to review";
        print(item(style_, Colour::green, "TESTED", fmt::format("{}: {}", sheet.label(), points)));
    }
}

void TerminalReporter::show(const BuildResult& build) {
    if (is_class_) {
        return;
    }
    const bool built = build.verdict == Verdict::ok;
    print(item(style_, built ? Colour::green : Colour::red, built ? "BUILT" : "UNBUILT",
               fmt::format("[{:7.3f}s] {}{}{}{}", to_seconds(build.wall), visible_line(build.program),
                           build.cached ? " (cached)" : "", built ? "" : ": ", build.message)) +
          (built ? block(style_, "", build.log) : ""));
}

void TerminalReporter::show(std::span<const TestEvidence> results) {
    std::string lines;
    for (const TestEvidence& result : is_class_ ? results.first(0) : results) {
        if (!style_.interactive || result.status != Status::passed || result.flaky ||
            (result.near_limit && result.verdict == Verdict::ok)) {
            lines += result_line(style_, result, name_width_, true);
        }
    }
    if (!lines.empty()) {
        print(lines);
    }
}

void TerminalReporter::finish(const Report& report) {
    progress_.reset();
    // Without a start, nothing ran, and the reason is on stderr.
    if (std::exchange(started_, false)) {
        print(summary_text(style_, report, updated_));
    }
}

void TerminalReporter::refresh(std::size_t width) {
    style_.width = width;
    if (progress_) {
        print("");
    }
}

void TerminalReporter::erase_progress() {
    progress_.reset();
    print("");
}

void TerminalReporter::print(std::string_view text) {
    const std::string progress = progress_ ? progress_->text(style_, now_()) : "";
    const std::size_t stale = std::exchange(progress_lines_, std::ranges::count(progress, '\n'));
    // Up to where it began, and clear to the end of the screen.
    write_((stale > 0 ? fmt::format("\r\x1b[{}A\x1b[J", stale) : "").append(text).append(progress));
}

} // namespace usbox

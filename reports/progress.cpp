#include "reports/progress.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

Progress::Progress(const SuiteStarted& started, Clock::time_point now)
    : started_(now), tests_(started.tests * std::max<std::size_t>(started.submissions, 1)),
      submissions_(started.submissions), tasks_(started.workers) {}

void Progress::note(const WorkerBusy& busy, Clock::time_point now) {
    const bool is_named = !busy.submission.empty() && !busy.name.empty();
    // Runs that wait add to the workers.
    tasks_.resize(std::max<std::size_t>(tasks_.size(), busy.worker + 1));
    tasks_[busy.worker] = {.name = (is_named ? std::string(busy.submission) + ": " : "") +
                                   visible_line(busy.name),
                           .since = now};
}

void Progress::note(const TestFinished& finished) {
    ++tests_done_;
    failed_ += static_cast<std::size_t>(std::ranges::count_if(finished.results, &TestEvidence::went_wrong));
}

void Progress::note(const SheetFinished& /*finished*/) {
    ++submissions_done_;
}

std::string Progress::time_left(Clock::time_point now) const {
    const double spent = to_seconds(now - started_);
    if (spent < 1 || tests_done_ == 0) {
        return "";
    }
    const auto left = static_cast<std::size_t>(spent * static_cast<double>(tests_ - tests_done_) /
                                               static_cast<double>(tests_done_)) +
                      1;
    return left < 60 ? fmt::format(", about {}s left", left)
                     : fmt::format(", about {}m {:02}s left", left / 60, left % 60);
}

std::string Progress::text(const TerminalStyle& style, Clock::time_point now) const {
    constexpr std::size_t most_tasks = 8;
    const std::size_t room = std::max(style.width, margin.size() + 6) - margin.size() - 1;
    const std::size_t length = std::min<std::size_t>(room - 2, 48);
    const std::size_t filled = length * tests_done_ / std::max<std::size_t>(tests_, 1);
    std::string text =
        heading(style, Colour::cyan, "Testing") + fmt::format("[{:<{}}]\n", std::string(filled, '='), length);
    const auto add = [&](const std::string& line) {
        text.append(margin).append(clipped(line, room)).append("\n");
    };
    add((submissions_ > 0 ? fmt::format("{}/{} submissions", submissions_done_, submissions_)
                          : fmt::format("{}/{} tests{}", tests_done_, tests_,
                                        failed_ > 0 ? fmt::format(", {} failed", failed_) : "")) +
        time_left(now));

    std::vector<Task> running;
    std::ranges::copy_if(tasks_, std::back_inserter(running),
                         [](const Task& task) { return !task.name.empty(); });
    std::ranges::sort(running, {}, &Task::since);
    for (const Task& task : std::span(running).first(std::min(running.size(), most_tasks))) {
        add(fmt::format("[{:7.1f}s] {}", to_seconds(now - task.since), task.name));
    }
    if (running.size() > most_tasks) {
        add(fmt::format("and {} more", running.size() - most_tasks));
    }
    return text;
}

} // namespace usbox

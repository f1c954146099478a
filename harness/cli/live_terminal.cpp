#include "harness/cli/live_terminal.hpp"

#include "harness/cli/console.hpp"

#include <condition_variable>

namespace usbox {

LiveTerminal::LiveTerminal(const SuiteOptions& options)
    : shows_logs_(options.replay.has_value()), reporter_(print, style_of_stdout()) {
    if (!style_of_stdout().interactive) {
        return;
    }
    ticker_ = std::jthread([this](const std::stop_token& stop) {
        std::condition_variable_any never;
        std::unique_lock lock(mutex_);
        while (!never.wait_for(lock, stop, std::chrono::milliseconds(100),
                               [&] { return stop.stop_requested(); })) {
            reporter_.refresh(style_of_stdout().width);
        }
    });
}

void LiveTerminal::operator()(const Event& event) {
    const std::scoped_lock lock(mutex_);
    if (const auto* logged = std::get_if<TestLogged>(&event); logged != nullptr && shows_logs_) {
        reporter_.print(logged->log);
    }
    reporter_(event);
}

void LiveTerminal::erase_progress() {
    const std::scoped_lock lock(mutex_);
    reporter_.erase_progress();
}

} // namespace usbox

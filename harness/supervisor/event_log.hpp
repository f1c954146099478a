#pragma once

#include "harness/model/names.hpp"
#include "harness/model/units.hpp"

#include <functional>

#include <fmt/core.h>

namespace usbox {

enum class Component : std::uint8_t { sandbox, watchdog, sampler, enforce, reaper };
constexpr auto names_of(Component /*tag*/) {
    return name_list("SANDBOX", "WATCHDOG", "SAMPLER", "ENFORCE", "REAPER");
}

// Lines of the form "[HH:MM:SS.mmm] [+0.123s] [COMPONENT] message".
class EventLog {
public:
    using Sink = std::function<void(std::string_view line)>;

    // Without a sink it costs nothing.
    explicit EventLog(Sink sink = {}) : sink_(std::move(sink)) {}

    [[nodiscard]] bool enabled() const { return static_cast<bool>(sink_); }
    // For a second program, whose messages go to the same sink after `label`.
    [[nodiscard]] EventLog labelled(std::string_view label) const {
        EventLog log(*this);
        log.label_ = label;
        return log;
    }
    // Makes `origin` the time +0.000s.
    void count_from(Clock::time_point origin) { origin_ = origin; }

    // `message` is called only if the log is enabled.
    template <std::invocable Message>
    void write(Component component, Message message) const {
        if (sink_) {
            write_at(Clock::now(), component, message());
        }
    }
    void write_at(Clock::time_point time, Component component, std::string_view message) const;
    // Passes on lines that another log wrote.
    void append(std::string_view lines) const {
        if (sink_) {
            sink_(lines);
        }
    }

private:
    Sink sink_;
    std::string_view label_;
    std::optional<Clock::time_point> origin_;
};

} // namespace usbox

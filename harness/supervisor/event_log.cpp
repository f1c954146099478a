#include "harness/supervisor/event_log.hpp"

#include "harness/text/strings.hpp"

#include <ctime>

namespace usbox {

void EventLog::write_at(Clock::time_point time, Component component, std::string_view message) const {
    if (!sink_) {
        return;
    }
    using std::chrono::system_clock;
    const auto calendar = system_clock::now() - (Clock::now() - time);
    const std::time_t seconds = system_clock::to_time_t(calendar);
    std::tm local{};
    std::ignore = ::localtime_r(&seconds, &local);
    const auto milliseconds =
        std::chrono::floor<std::chrono::milliseconds>(calendar.time_since_epoch()) % 1000;
    sink_(fmt::format("[{:02}:{:02}:{:02}.{:03}] [+{:.3f}s] [{}] {}{}{}\n", local.tm_hour, local.tm_min,
                      local.tm_sec, milliseconds.count(),
                      to_seconds(std::max(time - origin_.value_or(time), Duration{})), name_of(component),
                      label_, label_.empty() ? "" : ": ", visible_line(message)));
}

} // namespace usbox

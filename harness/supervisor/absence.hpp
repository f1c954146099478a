#pragma once

#include "harness/model/units.hpp"

#include <optional>

namespace usbox {

// Notices that the supervisor was kept from a run: the harness was stopped, or its container frozen. The
// clock goes on meanwhile, while the program stands frozen too, or waits for its output to be read.
class Absence {
public:
    // `longest_sleep` is the most that the supervisor ever means to let pass between two looks.
    Absence(Clock::time_point now, std::optional<Duration> wall_limit, Duration longest_sleep);

    // `busy` is the CPU time that the supervising thread has used so far.
    void look(Clock::time_point now, Duration busy);
    [[nodiscard]] bool has_happened() const { return has_happened_; }

private:
    Duration allowed_; // Between two looks, beyond the time spent working.
    Clock::time_point last_look_;
    std::optional<Duration> last_busy_;
    bool has_happened_ = false;
};

} // namespace usbox

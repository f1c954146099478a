#pragma once

#include "harness/box/box.hpp"
#include "harness/supervisor/decision.hpp"
#include "harness/supervisor/event_log.hpp"

namespace usbox {

// Carries out the decision to end a run: SIGTERM, the grace period, then SIGKILL.
class Enforcer {
public:
    Enforcer(const Box& box, const Decision& decision, Duration grace, const EventLog& log)
        : box_(box), decision_(decision), grace_(grace), log_(log) {}

    // Does whatever is due. Throws BoxFailure if even SIGKILL has not ended the run.
    void act(Clock::time_point now);
    // Cuts the grace period short, if it is running.
    void hurry(Clock::time_point now, std::string_view why);

    [[nodiscard]] std::optional<Clock::time_point> due() const { return due_; }
    [[nodiscard]] bool has_sent(int signal) const;

private:
    void kill(Clock::time_point now);

    enum class Stage : std::uint8_t { watching, grace, killed };

    const Box& box_;
    const Decision& decision_;
    Duration grace_;
    const EventLog& log_;
    Stage stage_ = Stage::watching;
    std::optional<Clock::time_point> due_;
};

} // namespace usbox

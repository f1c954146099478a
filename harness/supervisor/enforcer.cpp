#include "harness/supervisor/enforcer.hpp"

#include <csignal>

namespace usbox {
namespace {

// Far longer than the kernel takes to free the largest process.
constexpr std::chrono::seconds patience(30);

} // namespace

void Enforcer::act(Clock::time_point now) {
    if (stage_ == Stage::watching) {
        if (const Cause* cause = decision_.cause()) {
            box_.signal(SIGTERM);
            log_.write(Component::enforce, [&] { return "decided to terminate: " + to_string(*cause); });
            log_.write(Component::enforce,
                       [&] { return "SIGTERM sent to every process; grace " + to_string(grace_); });
            stage_ = Stage::grace;
            due_ = now + grace_;
        }
    } else if (now >= due_) {
        if (stage_ == Stage::killed) {
            throw BoxFailure("the run did not end after SIGKILL");
        }
        log_.write(Component::enforce, [] { return "grace period ran out"; });
        kill(now);
    }
}

void Enforcer::hurry(Clock::time_point now, std::string_view why) {
    if (stage_ == Stage::grace) {
        log_.write(Component::enforce, [&] { return fmt::format("grace period cut short: {}", why); });
        kill(now);
    }
}

void Enforcer::kill(Clock::time_point now) {
    box_.signal(SIGKILL);
    log_.write(Component::enforce, [] { return "SIGKILL sent to every process"; });
    stage_ = Stage::killed;
    due_ = now + patience;
}

bool Enforcer::has_sent(int signal) const {
    return (signal == SIGTERM && stage_ != Stage::watching) || (signal == SIGKILL && stage_ == Stage::killed);
}

} // namespace usbox

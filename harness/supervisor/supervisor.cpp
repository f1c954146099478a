#include "harness/supervisor/supervisor.hpp"

#include "harness/model/text.hpp"
#include "harness/os/error.hpp"
#include "harness/supervisor/enforcer.hpp"
#include "harness/supervisor/reaper.hpp"
#include "harness/supervisor/sampler.hpp"
#include "harness/supervisor/watchdog.hpp"

#include <algorithm>

#include <unistd.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// For the helper to reach exec.
constexpr Duration start_patience = 60s;

// A pipe from the program to a sink. We keep its write end too: the end of a run is the helper's to
// report, so a closed pipe would be a wake-up for nothing.
class Outlet {
public:
    Outlet(OutputSink& sink, std::optional<Bytes> limit)
        : pipe_(os::make_pipe()), sink_(sink), limit_(limit) {
        os::check(::fcntl(pipe_.read.get(), F_SETFL, O_NONBLOCK), "cannot set up a pipe");
        // So that /dev/stdout opens under another uid.
        os::check(::fchmod(pipe_.write.get(), 0622), "cannot set up a pipe");
    }

    [[nodiscard]] int program_end() const { return pipe_.write.get(); }
    [[nodiscard]] pollfd poll_entry() const {
        return {.fd = pipe_.read.get(), .events = POLLIN, .revents = 0};
    }

    // Moves one bufferful. False if there was nothing.
    bool pump() {
        std::array<char, 65536> buffer; // NOLINT(*-member-init): only what read fills is used
        const ssize_t count = ::read(pipe_.read.get(), buffer.data(), buffer.size());
        if (count == -1 && errno == EAGAIN) {
            return false;
        }
        const Bytes arrived{static_cast<std::size_t>(os::check(count, "cannot read the program's output"))};
        sink_.write({buffer.data(), std::min(arrived, limit_ ? *limit_ - size_ : arrived).count});
        size_ = size_ + arrived;
        return true;
    }

    [[nodiscard]] std::optional<Violation> violation() const {
        if (limit_ && size_ > *limit_) {
            return Violation{.limit = Limit::output, .allowed = *limit_, .used = size_};
        }
        return std::nullopt;
    }

private:
    os::Pipe pipe_;
    OutputSink& sink_;
    std::optional<Bytes> limit_;
    Bytes size_;
};

void log_policy(const EventLog& log, const Box& box, const Command& command, const Limits& limits) {
    log.write(Component::sandbox, [&] {
        std::string line = "start: " + command.program;
        for (const std::string& argument : std::span(command.arguments).subspan(1)) {
            line += " " + quote(argument);
        }
        return line;
    });
    log.write(Component::sandbox, [&] {
        return fmt::format("policy: {}; {} isolation, {} accounting", describe(limits),
                           name_of(box.modes().isolation), name_of(box.modes().accounting));
    });
}

// One program, from its start to its outcome.
class Run {
public:
    Run(Box& box, const Limits& limits, const Streams& streams, unsigned cores, Decision& decision,
        EventLog& log)
        : box_(box), limits_(limits), decision_(decision), log_(log),
          outlets_{Outlet(streams.output, limits.output), Outlet(streams.errors, limits.output)},
          watchdog_(limits.wall, log), sampler_(box, limits, cores, log),
          enforcer_(box, decision, limits.grace, log) {}

    void start(const Command& command, const Streams& streams) {
        box_.start(command, limits_,
                   {streams.input.get(), outlets_[0].program_end(), outlets_[1].program_end()},
                   streams.input_size);
    }

    // Returns when the helper has something to say.
    void watch(const os::Doorbell& doorbell) {
        while (true) {
            std::array<pollfd, 4> fds{outlets_[0].poll_entry(), outlets_[1].poll_entry(),
                                      pollfd{box_.end_fd(), POLLIN, 0}, pollfd{doorbell.fd(), POLLIN, 0}};
            os::poll(fds, next_due() - Clock::now());
            if (fds[2].revents != 0) {
                return;
            }
            const Clock::time_point now = Clock::now();
            notice_start(now);
            for (std::size_t index = 0; index < outlets_.size(); ++index) {
                if (fds[index].revents != 0) {
                    outlets_[index].pump();
                }
            }
            check_limits(now);
            enforcer_.act(now);
            if (fds[3].revents != 0) {
                doorbell.clear();
                enforcer_.hurry(now, "interrupted");
            } else if (sampler_.runaway()) {
                enforcer_.hurry(now, "it went on growing");
            }
        }
    }

    void conclude(const Command& command, Outcome& outcome) {
        const protocol::Ended ended = finish();
        if (ended.exec_error != 0) {
            decision_.take(Fault{
                .reason = fmt::format("cannot run {}: {}", command.program, os::error_text(ended.exec_error)),
                .at_exec = true});
            return;
        }
        notice_start(ended.ended_at);
        for (Outlet& outlet : outlets_) {
            while (outlet.pump()) {
            }
        }
        outcome.exit = reap(ended, enforcer_, log_);
        // An ending that beat the watch is still over the limit.
        decide(sampler_.conclude(ended));
        check_output();
        decide(watchdog_.check(ended.ended_at));
        if (box_.scratch().host_is_full()) {
            decision_.take(Fault{"the disk under the working folder is full; free it, or set TMPDIR"});
        }
        outcome.usage = {.wall = ended.ended_at - ended.started_at,
                         .cpu = sampler_.cpu(),
                         .memory = sampler_.peak_memory()};
    }

private:
    protocol::Ended finish() {
        try {
            return box_.finish();
        } catch (const BoxFailure&) {
            // The helper shares the cgroup, so the kernel may pick it when the program fills that.
            if (box_.final_sample().totals.out_of_memory == Shortage::in_box) {
                decide(sampler_.conclude({}));
            }
            throw;
        }
    }

    [[nodiscard]] Clock::time_point next_due() const {
        // Until the start is known, the deadline is at the earliest a wall limit after the request.
        const Duration first_look = log_.enabled() ? 1ms : limits_.wall.value_or(start_patience);
        const auto wall = started_ ? watchdog_.due() : std::max(requested_ + first_look, looked_ + 200us);
        const auto never = Clock::time_point::max();
        return std::min({sampler_.due(), wall.value_or(never), enforcer_.due().value_or(never)});
    }

    void notice_start(Clock::time_point now) {
        if (started_) {
            return;
        }
        looked_ = now;
        if (const auto time = box_.started_at()) {
            started_ = true;
            log_.count_from(*time);
            log_.write_at(*time, Component::sandbox, "spawned");
            watchdog_.arm(*time);
        } else if (now > requested_ + start_patience) {
            throw BoxFailure("the sandbox's helper process did not start the program");
        }
    }

    void check_limits(Clock::time_point now) {
        const bool late = watchdog_.due() && now >= watchdog_.due();
        // Anything that a last sample shows happened before the deadline, or the flood.
        if (now >= sampler_.due() || late || (decision_.cause() == nullptr && flooded())) {
            decide(sampler_.sample(now));
        }
        check_output();
        decide(watchdog_.check(now));
    }

    [[nodiscard]] bool flooded() const { return outlets_[0].violation() || outlets_[1].violation(); }

    void check_output() {
        for (const Outlet& outlet : outlets_) {
            decide(outlet.violation());
        }
    }

    template <typename Reason>
    void decide(const std::optional<Reason>& reason) {
        if (reason) {
            decision_.take(*reason);
        }
    }

    Box& box_;
    const Limits& limits_;
    Decision& decision_;
    EventLog& log_;
    std::array<Outlet, 2> outlets_;
    Watchdog watchdog_;
    Sampler sampler_;
    Enforcer enforcer_;
    Clock::time_point requested_ = Clock::now();
    Clock::time_point looked_ = requested_;
    bool started_ = false;
};

} // namespace

Outcome Supervisor::run(Box& box, const Command& command, const Limits& limits, const Streams& streams,
                        EventLog& log) {
    Decision decision;
    Outcome outcome;
    try {
        const std::stop_callback on_interrupt(interrupt_, [&] {
            decision.take(Interrupted{});
            doorbell_.ring();
        });
        if (decision.cause() == nullptr) {
            log_policy(log, box, command, limits);
            Run run(box, limits, streams, cores_, decision, log);
            run.start(command, streams);
            run.watch(doorbell_);
            run.conclude(command, outcome);
        }
    } catch (const BoxFailure& failure) {
        decision.take(Fault{.reason = failure.what(), .worth_retrying = true});
    } catch (const std::runtime_error& error) {
        decision.take(Fault{.reason = error.what()});
    }
    if (const Cause* cause = decision.cause()) {
        outcome.cause = *cause;
    }
    return outcome;
}

} // namespace usbox

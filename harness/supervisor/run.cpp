#include "harness/supervisor/run.hpp"

#include "harness/box/warm_start.hpp"
#include "harness/os/error.hpp"
#include "harness/os/process_tree.hpp"
#include "harness/supervisor/reaper.hpp"
#include "harness/supervisor/waiting.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// For the helper to reach exec.
constexpr Duration start_patience = 60s;
// From exec, these say nothing about the program's file.
constexpr std::array host_errors{ETXTBSY, ENOMEM, EAGAIN, EMFILE, ENFILE, EIO};

void log_policy(const Job& job) {
    job.log.write(Component::sandbox, [&] {
        std::string line = "start: " + job.command.program;
        for (const std::string& argument : std::span(job.command.arguments).subspan(1)) {
            line += " " + quote(argument);
        }
        return line;
    });
    job.log.write(Component::sandbox, [&] {
        return fmt::format("policy: {}; {} isolation, {} accounting", describe(job.limits),
                           name_of(job.box.modes().isolation), name_of(job.box.modes().accounting));
    });
}

} // namespace

Run::Run(const Job& job, unsigned cores, Decision& decision)
    : job_(job), decision_(decision),
      outlets_{Outlet(job.output, job.limits.output), Outlet(job.errors, job.limits.output)},
      watchdog_(job.limits.wall, job.log), sampler_(job.box, job.limits, cores, job.log),
      enforcer_(job.box, decision, job.limits.grace, job.log),
      absence_(requested_, job.limits.wall, Sampler::longest_interval) {}

void Run::start(int input, Bytes input_size, int output) {
    log_policy(job_);
    job_.box.start(job_.command, job_.limits,
                   {input, output != -1 ? output : outlets_[0].program_end(), outlets_[1].program_end()},
                   input_size);
}

void Run::start_on_terminal(int terminal) {
    log_policy(job_);
    job_.box.start(job_.command, job_.limits, {terminal, terminal, terminal}, {});
}

void Run::fill(Descriptors fds) const {
    fds[0] = outlets_[0].poll_entry();
    fds[1] = outlets_[1].poll_entry();
    fds[2] = {.fd = job_.box.end_fd(), .events = POLLIN, .revents = 0};
}

Clock::time_point Run::next_due() const {
    // Until the start is known, the deadline is at the earliest a wall limit after the request.
    const Duration first_look = job_.log.enabled() ? 1ms : job_.limits.wall.value_or(start_patience);
    const auto wall = started_ ? watchdog_.due() : std::max(requested_ + first_look, looked_ + 200us);
    const auto never = Clock::time_point::max();
    return std::min({sampler_.due(), wall.value_or(never), enforcer_.due().value_or(never)});
}

bool Run::attend(Descriptors fds) {
    const Clock::time_point now = Clock::now();
    absence_.look(now, os::thread_cpu());
    if (fds[2].revents != 0) {
        conclude();
        return true;
    }
    notice_start(now);
    for (std::size_t index = 0; index < outlets_.size(); ++index) {
        if (fds[index].revents != 0) {
            outlets_[index].pump();
        }
    }
    check_limits(now);
    enforcer_.act(now);
    if (sampler_.runaway()) {
        enforcer_.hurry(now, "it went on growing");
    }
    return false;
}

void Run::hurry(std::string_view why) {
    const Clock::time_point now = Clock::now();
    enforcer_.act(now);
    enforcer_.hurry(now, why);
}

void Run::abandon(const Fault& fault) {
    // A run that is being ended already keeps its verdict, and its grace period.
    if (decision_.take(fault)) {
        hurry("it is abandoned");
    }
}

void Run::start_clock() {
    watchdog_.arm(Clock::now());
}

void Run::conclude() {
    const protocol::Ended ended = finish();
    if (ended.exec_error != 0) {
        const bool is_the_hosts = std::ranges::count(host_errors, ended.exec_error) > 0;
        decision_.take(Fault{.reason = fmt::format("cannot run {}: {}", job_.command.program,
                                                   os::error_text(ended.exec_error)),
                             .kind = is_the_hosts ? Fault::Kind::passing : Fault::Kind::exec});
        return;
    }
    notice_start(ended.ended_at);
    for (Outlet& outlet : outlets_) {
        while (outlet.pump()) {
        }
    }
    outcome_.exit = reap(ended, enforcer_, job_.log);
    // An ending that beat the watch is still over the limit.
    decide(sampler_.conclude(ended));
    check_output();
    decide(sampler_.check_host());
    check_deadline(ended.ended_at);
    if (job_.box.scratch().host_is_full()) {
        decision_.take(Fault{"the disk under the working folder is full; free it, or set TMPDIR"});
    }
    outcome_.usage = {.wall = ended.ended_at - ended.started_at,
                      .cpu = sampler_.cpu(),
                      .memory = sampler_.peak_memory(),
                      .delay = delay_};
    const auto* signalled = std::get_if<Signalled>(&*outcome_.exit);
    outcome_.was_killed = signalled != nullptr && enforcer_.has_sent(signalled->signal);
    if (const auto head_start = job_.box.head_start()) {
        outcome_.usage = with_head_start(outcome_, *head_start);
    }
}

protocol::Ended Run::finish() {
    try {
        return job_.box.finish();
    } catch (const BoxFailure&) {
        // The helper shares the cgroup, so the kernel may pick it when the program fills that.
        if (job_.box.final_sample().totals.out_of_memory == Shortage::in_box) {
            decide(sampler_.conclude({}));
        }
        throw;
    }
}

void Run::notice_start(Clock::time_point now) {
    if (started_) {
        return;
    }
    looked_ = now;
    if (const auto time = job_.box.started_at()) {
        started_ = true;
        job_.log.count_from(*time);
        job_.log.write_at(*time, Component::sandbox,
                          job_.box.head_start() ? "forked from a template" : "spawned");
        started_at_ = *time;
        if (!job_.waits_for_clock) {
            watchdog_.arm(*time);
        }
    } else if (now > requested_ + start_patience) {
        throw BoxFailure("the sandbox's helper process did not start the program");
    }
}

void Run::check_limits(Clock::time_point now) {
    const bool late = watchdog_.is_due(now);
    const bool flooded = outlets_[0].violation() || outlets_[1].violation();
    const bool undecided = decision_.cause() == nullptr;
    // A last sample comes first, since a limit that it shows crossed was crossed earlier than these two.
    if (now >= sampler_.due() || late || (flooded && undecided)) {
        const std::optional<Cause> cause = sampler_.sample(now);
        const auto* violation = cause ? std::get_if<Violation>(&*cause) : nullptr;
        if (violation == nullptr || violation->limit != Limit::cpu || !undecided || !may_overrun(now)) {
            decide(cause);
        }
    }
    check_output();
    if (late) {
        measure_delay(now);
        outcome_.idling = idling_of(job_.box);
        decide(sampler_.check_host());
        check_deadline(now);
    }
}

void Run::check_deadline(Clock::time_point now) {
    const std::optional<Cause> cause = watchdog_.check(now, delay_ + kept_waiting_);
    const bool is_out_of_time = cause && std::holds_alternative<Violation>(*cause);
    if (is_out_of_time && absence_.has_happened()) {
        decision_.take(Fault{.reason = "the harness was stopped or frozen while the program ran",
                             .kind = Fault::Kind::pause});
    } else {
        decide(cause);
    }
}

// A thread's wait for its own program's other threads is no delay: with the machine to itself, the run
// would still have taken its CPU time shared over its cores.
void Run::measure_delay(Clock::time_point now) {
    const Delay delay = delay_of(job_.box);
    delay_ = std::max(delay_, std::min(delay.longest_wait, now - started_at_ - sampler_.cpu() / delay.cores));
    outcome_.unseen =
        std::max(sampler_.cpu() - delay.cpu, Duration{}) + (delay.all_waits - delay.longest_wait);
}

// Sharing a core inflates CPU time too. A run that has had to share may go on a little, still over the limit,
// so that a narrow miss can be told from an endless loop.
bool Run::may_overrun(Clock::time_point now) {
    const Duration limit = job_.limits.cpu.value();
    if (!overrunning_) {
        measure_delay(now);
        overrunning_ = delay_ > limit / 10;
    }
    return overrunning_ && sampler_.cpu() < limit + limit / 5;
}

void Run::check_output() {
    for (const Outlet& outlet : outlets_) {
        decide(outlet.violation());
    }
}

} // namespace usbox

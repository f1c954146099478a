#include "harness/supervisor/terminal_run.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <csignal>

namespace usbox {
namespace {

// A program mostly asks right after it has printed or read. While it does neither, the looks grow rarer.
constexpr Duration shortest_interval = std::chrono::microseconds(100);
constexpr Duration longest_interval = std::chrono::milliseconds(10);

} // namespace

TerminalRun::TerminalRun(const Job& job, const TerminalUse& use, unsigned cores, Decision& decision)
    : job_(job), typist_(use.typist), decision_(decision),
      outlet_(terminal_.ends(), *this, job.limits.output), watch_(job.box, terminal_, use.service_threads),
      run_(job, cores, decision), last_look_(Clock::now()), interval_(shortest_interval) {}

Outcome TerminalRun::hold(const os::Doorbell& doorbell, WaitWatch& waits) {
    run_.start_on_terminal(outlet_.program_end());
    std::array<pollfd, Run::descriptor_count + 2> fds{};
    const Run::Descriptors own = std::span(fds).first<Run::descriptor_count>();
    run_.fill(own);
    pollfd& shown = fds[Run::descriptor_count];
    pollfd& bell = fds.back();
    shown = outlet_.poll_entry();
    bell = {.fd = doorbell.fd(), .events = POLLIN, .revents = 0};
    do {
        if (bell.revents != 0) {
            doorbell.clear();
            run_.hurry("interrupted");
        }
        if (const Clock::time_point now = Clock::now(); now >= last_look_ + interval_) {
            look(now);
        }
        if (typist_.has_finished() && decision_.cause() == nullptr && !std::exchange(is_stopped_, true)) {
            job_.log.write_at(Clock::now(), Component::sandbox, "the dialogue is over");
            job_.box.signal(SIGKILL);
        }
        waits.look({&run_});
        os::poll(fds, std::min(run_.next_due(), last_look_ + interval_) - Clock::now());
        if (shown.revents != 0) {
            take_output();
        }
    } while (!run_.attend(own));
    while (take_output()) {
    }
    Outcome outcome = run_.outcome();
    if (is_stopped_ && outcome.exit == Exit(Signalled{SIGKILL})) {
        outcome.was_killed = true;
    }
    return outcome;
}

void TerminalRun::write(std::string_view bytes) {
    const std::string text = screen_.show(bytes);
    job_.output.write(text);
    // What a program prints as it is being ended answers nothing.
    if (decision_.cause() == nullptr) {
        typist_.see(text);
    }
}

bool TerminalRun::take_output() {
    if (!outlet_.pump()) {
        return false;
    }
    if (const auto violation = outlet_.violation()) {
        decision_.take(*violation);
    }
    interval_ = shortest_interval;
    return true;
}

void TerminalRun::look(Clock::time_point now) {
    const Duration unwatched = now - std::exchange(last_look_, now);
    interval_ = std::min(2 * interval_, longest_interval);
    if (!job_.box.started_at() || decision_.cause() != nullptr || typist_.has_finished()) {
        return;
    }
    const Wait wait = watch_.look();
    // A program may also sleep because the terminal is full.
    if (wait == Wait::none || take_output()) {
        return;
    }
    const std::optional<Keys> keys = typist_.answer(wait, terminal_.echoes());
    if (!keys) {
        return;
    }
    job_.log.write(Component::sandbox,
                   [&] { return "typed " + (keys->ends_input ? "Ctrl-D" : quote(keys->line)); });
    terminal_.type(*keys);
    watch_.reset();
    interval_ = shortest_interval;
    // A program can ask without end, but only so many lines are typed.
    if (!keys->ends_input) {
        run_.put_off_deadline(unwatched + (Clock::now() - now));
    }
}

} // namespace usbox

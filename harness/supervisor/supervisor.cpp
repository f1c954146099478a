#include "harness/supervisor/supervisor.hpp"

#include "harness/supervisor/terminal_run.hpp"
#include "harness/supervisor/wait_watch.hpp"
#include "harness/supervisor/waiting.hpp"

#include <algorithm>

#include <unistd.h>

namespace usbox {
namespace {

// Calls `watch`, unless the user has interrupted already, and turns an interrupt or a failure into
// `decision`.
template <typename Watch>
void guarded(const std::stop_token& interrupt, const os::Doorbell& doorbell, Decision& decision,
             Watch watch) {
    try {
        const std::stop_callback on_interrupt(interrupt, [&] {
            decision.take(Interrupted{});
            doorbell.ring();
        });
        if (decision.cause() == nullptr) {
            watch();
        }
    } catch (const BoxFailure& failure) {
        decision.take(Fault{.reason = failure.what(), .kind = Fault::Kind::passing});
    } catch (const std::runtime_error& error) {
        decision.take(Fault{.reason = error.what()});
    }
}

void add_cause(Outcome& outcome, const Decision& decision) {
    if (const Cause* cause = decision.cause()) {
        outcome.cause = *cause;
    }
}

// One side of an exchange. We hold the read end of each pipe, so neither side dies of SIGPIPE. We hold the
// program's write end too: the interactor learns of the program's end only when we close that, which makes
// the order of their ends a fact.
struct Party {
    Party(const Job& job, unsigned cores, Decision& decision) : run(job, cores, decision) {}

    Run run;
    os::Pipe speech = make_shared_pipe();
    bool ended = false;
};

class Conversation {
public:
    Conversation(const Job& program, const Job& interactor, unsigned cores,
                 std::array<Decision, 2>& decisions)
        : interactor_box_(interactor.box), decisions_(decisions), program_(program, cores, decisions[0]),
          interactor_(interactor, cores, decisions[1]) {}

    void hold(const os::Doorbell& doorbell, WaitWatch& waits, const std::function<bool(const Exit&)>& goes_on,
              Exchange& exchange) {
        interactor_.run.start(program_.speech.read.get(), {}, interactor_.speech.write.get());
        // An interactor may close its output to end the program's input, and go on reading.
        interactor_.speech.write.close();
        program_.run.start(interactor_.speech.read.get(), {}, program_.speech.write.get());
        while (!program_.ended || !interactor_.ended) {
            std::array<pollfd, 2 * side + 1> fds{};
            fds.back() = {.fd = doorbell.fd(), .events = POLLIN, .revents = 0};
            const auto due = std::min(fill(program_, interactor_, std::span(fds).first<side>()),
                                      fill(interactor_, program_, std::span(fds).subspan<side, side>()));
            const bool settling = program_.ended && program_.speech.write;
            os::poll(fds, std::min<Duration>(due - Clock::now(),
                                             settling ? std::chrono::milliseconds(1) : Duration::max()));

            if (attend(interactor_, std::span(fds).subspan<side, side>())) {
                exchange.interactor = interactor_.run.outcome();
                exchange.interactor_was_first = static_cast<bool>(program_.speech.write);
                if (decisions_[1].cause() != nullptr || !goes_on(exchange.interactor.exit.value())) {
                    dismiss(program_, decisions_[0], "the interactor has decided");
                }
            }
            if (attend(program_, std::span(fds).first<side>())) {
                exchange.program = program_.run.outcome();
                interactor_.run.start_clock();
            }
            if (program_.ended && program_.speech.write && (ended_well() || interactor_is_waiting())) {
                program_.speech.write.close();
            }
            if (fds.back().revents != 0) {
                doorbell.clear();
                dismiss(program_, decisions_[0], "interrupted");
                dismiss(interactor_, decisions_[1], "interrupted");
            }
            look_for_waiting(waits);
        }
    }

private:
    static constexpr std::size_t side = Run::descriptor_count + 1;

    // Once its listener is gone, what a party says is thrown away, so that it does not block.
    static Clock::time_point fill(const Party& party, const Party& listener, std::span<pollfd, side> fds) {
        std::ranges::fill(fds, pollfd{.fd = -1});
        if (party.ended) {
            return Clock::time_point::max();
        }
        party.run.fill(fds.first<Run::descriptor_count>());
        fds.back() = {.fd = listener.ended ? party.speech.read.get() : -1, .events = POLLIN, .revents = 0};
        return party.run.next_due();
    }

    // True if it has just ended.
    static bool attend(Party& party, std::span<pollfd, side> fds) {
        if (party.ended) {
            return false;
        }
        if (fds.back().revents != 0) {
            // The party could take the bytes back first, through /dev/stdout.
            std::array<char, 65536> unheard; // NOLINT(*-member-init): never read
            ::fcntl(party.speech.read.get(), F_SETFL, O_NONBLOCK);
            if (::read(party.speech.read.get(), unheard.data(), unheard.size()) == 0) {
                party.speech.read.close();
            }
        }
        party.ended = party.run.attend(fds.first<Run::descriptor_count>());
        return party.ended;
    }

    static void dismiss(Party& party, Decision& decision, std::string_view why) {
        if (!party.ended) {
            decision.take(Interrupted{});
            party.run.hurry(why);
        }
    }

    void look_for_waiting(WaitWatch& waits) {
        if (!program_.ended && !interactor_.ended) {
            waits.look({&program_.run, &interactor_.run});
        } else if (!program_.ended) {
            waits.look({&program_.run});
        } else if (!interactor_.ended) {
            waits.look({&interactor_.run});
        }
    }

    [[nodiscard]] bool ended_well() const {
        return decisions_[0].cause() == nullptr && program_.run.outcome().exit == Exit(Exited{0});
    }

    // A program may print a wrong answer and crash in the same instant. So that chance does not pick the
    // verdict, the interactor hears of a failure only once it has done all that it can without. Its threads
    // are not read all at once, hence the two looks.
    bool interactor_is_waiting() {
        const bool is_idle =
            interactor_.ended || (interactor_.run.has_started() && is_asleep(interactor_box_));
        idle_looks_ = is_idle ? idle_looks_ + 1 : 0;
        return idle_looks_ >= 2;
    }

    const Box& interactor_box_;
    std::array<Decision, 2>& decisions_;
    Party program_;
    Party interactor_;
    int idle_looks_ = 0;
};

} // namespace

Outcome Supervisor::run(const Job& job, const os::Fd& input, Bytes input_size) {
    Decision decision;
    Outcome outcome;
    guarded(interrupt_, doorbell_, decision, [&] {
        WaitWatch waits(listener_);
        Run run(job, cores_, decision);
        run.start(input.get(), input_size);
        std::array<pollfd, Run::descriptor_count + 1> fds{};
        const Run::Descriptors own = std::span(fds).first<Run::descriptor_count>();
        run.fill(own);
        fds.back() = {.fd = doorbell_.fd(), .events = POLLIN, .revents = 0};
        do {
            if (fds.back().revents != 0) {
                doorbell_.clear();
                run.hurry("interrupted");
            }
            waits.look({&run});
            os::poll(fds, run.next_due() - Clock::now());
        } while (!run.attend(own));
        outcome = run.outcome();
    });
    add_cause(outcome, decision);
    return outcome;
}

Outcome Supervisor::run_on_terminal(const Job& job, const TerminalUse& use) {
    Decision decision;
    Outcome outcome;
    bool was_blind = false;
    guarded(interrupt_, doorbell_, decision, [&] {
        WaitWatch waits(listener_);
        TerminalRun run(job, use, cores_, decision);
        outcome = run.hold(doorbell_, waits);
        was_blind = run.was_blind();
    });
    add_cause(outcome, decision);
    // Any process is hidden for a moment as it starts and ends, so only blindness at the deadline counts.
    const auto* violation = outcome.caused_by<Violation>();
    if (was_blind && violation != nullptr && violation->limit == Limit::wall) {
        outcome.cause =
            Fault{"cannot tell whether the program was waiting for input, since /proc does not show its "
                  "system calls; kernel.yama.ptrace_scope must be 0 or 1"};
    }
    return outcome;
}

Exchange Supervisor::converse(const Job& program, const Job& interactor,
                              const std::function<bool(const Exit&)>& goes_on) {
    std::array<Decision, 2> decisions;
    // Apart from the others, since an interrupt or a failure must not hide behind a verdict that came first.
    Decision mishap;
    Exchange exchange;
    Job patient = interactor;
    patient.waits_for_clock = true;
    guarded(interrupt_, doorbell_, mishap, [&] {
        WaitWatch waits(listener_);
        Conversation(program, patient, cores_, decisions).hold(doorbell_, waits, goes_on, exchange);
    });
    add_cause(exchange.program, decisions[0]);
    add_cause(exchange.interactor, decisions[1]);
    add_cause(exchange.interactor, mishap);
    return exchange;
}

} // namespace usbox

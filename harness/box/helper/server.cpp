#include "harness/box/helper/server.hpp"

#include "harness/box/helper/child.hpp"
#include "harness/box/helper/family.hpp"
#include "harness/box/helper/filter.hpp"
#include "harness/box/helper/ipc.hpp"
#include "harness/box/helper/landlock.hpp"
#include "harness/box/helper/private_root.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <grp.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

void cap_rlimit(int resource, rlim_t soft, rlim_t hard) {
    rlimit limit{};
    os::check(::getrlimit(resource, &limit), "cannot read a resource limit");
    limit = {.rlim_cur = std::min(soft, limit.rlim_max), .rlim_max = std::min(hard, limit.rlim_max)};
    os::check(::setrlimit(resource, &limit), "cannot set a resource limit");
}

// What is the same for every program is done once, here, and inherited.
void prepare_inheritance(const protocol::Setup& setup) {
    // A core dump that is piped to a handler ignores a limit of 0, but not of 1.
    const rlim_t core = os::try_read("/proc/sys/kernel/core_pattern").value_or("").starts_with('|') ? 1 : 0;
    cap_rlimit(RLIMIT_CORE, core, core);
    cap_rlimit(RLIMIT_NOFILE, 1024, 4096);
    cap_rlimit(RLIMIT_NICE, 0, 0);
    cap_rlimit(RLIMIT_RTPRIO, 0, 0);
    // posix_spawn leaves libc's own two signals ignored, and libc's sigaction will not touch them.
    for (int signal = __SIGRTMIN; signal < SIGRTMIN; ++signal) {
        const std::array<std::uint64_t, 4> default_action{};
        os::check(::syscall(SYS_rt_sigaction, signal, &default_action, nullptr, sizeof(std::uint64_t)),
                  "cannot reset a signal");
    }
    if (setup.uid) {
        os::check(::setgroups(0, nullptr), "cannot drop the supplementary groups");
    }
    if (setup.isolation == Isolation::namespaces) {
        for (int capability = 0; ::prctl(PR_CAPBSET_READ, capability) != -1; ++capability) {
            os::check(::prctl(PR_CAPBSET_DROP, capability), "cannot drop a capability");
        }
    }
    // Huge pages would make a program's memory depend on the host's mood. A kernel without them refuses this.
    ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    // With random addresses, a program that reads memory which it never set would pass or fail by chance. The
    // helper's own stay random. A container's seccomp profile may refuse this, which the rehearsal finds out.
    ::personality(ADDR_NO_RANDOMIZE);
    os::check(::prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot become a subreaper");
    os::check(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot give up new privileges");
}

class Server {
public:
    Server(const protocol::Channel& harness, const protocol::Channel& keeper, const protocol::Setup& setup,
           protocol::Board& board)
        : harness_(harness), keeper_(keeper), setup_(setup), board_(board),
          paths_(protocol::scratch_paths(setup.isolation, setup.folder)),
          deaths_(os::catch_signals({SIGCHLD})) {
        prepare_inheritance(setup);
        if (setup.isolation == Isolation::namespaces) {
            root_.emplace(setup);
            ipc_.emplace(setup.folder + "/queues");
        }
        if (const os::Fd listener = load_filter(setup)) {
            keeper.send(protocol::Listener{}, std::array{listener.get()});
        }
    }

    void run() {
        while (auto delivery = harness_.receive()) {
            if (const auto* request = std::get_if<protocol::Furnish>(&delivery->message)) {
                furnish(*request);
            } else if (const auto* start = std::get_if<protocol::Start>(&delivery->message)) {
                harness_.send(run_program(*start, std::move(delivery->descriptors)));
            } // A Signal here has crossed our Ended on the wire.
        }
    }

private:
    void furnish(const protocol::Furnish& request) {
        std::vector<os::Fd> folders;
        if (root_) {
            folders = root_->furnish(request);
        } else {
            folders.push_back(make_scratch_folder(paths_.work, S_IRWXU));
            folders.push_back(make_scratch_folder(paths_.temporary, S_IRWXU));
        }
        std::vector<int> numbers(folders.size());
        std::ranges::transform(folders, numbers.begin(), &os::Fd::get);
        if (setup_.isolation == Isolation::landlock) {
            grants_ = request.grants;
            writable_ = std::move(folders);
            ruleset_ = make_ruleset(grants_, writable_);
        }
        if (setup_.redirects) {
            keeper_.send(request);
        }
        harness_.send(protocol::Furnished{}, numbers);
    }

    protocol::Ended run_program(const protocol::Start& start, std::vector<os::Fd> streams) {
        // No rule can be taken out again, so a run with a terminal gets a set of its own.
        os::Fd own_ruleset;
        if (ruleset_ && start.has_terminal) {
            own_ruleset = make_ruleset(grants_, writable_);
            allow_terminal(own_ruleset, streams.front());
        }
        const Child child = start_child({.start = start,
                                         .setup = setup_,
                                         .streams = streams,
                                         .root = root_ ? root_->fd() : -1,
                                         .ruleset = own_ruleset ? own_ruleset.get() : ruleset_.get(),
                                         .work = paths_.work.c_str(),
                                         .board = board_});
        streams.clear();
        Family family(child.pid, root_.has_value());
        const bool was_signalled = await(family);

        protocol::Ended ended = family.summary();
        ended.exec_error = child.exec_error;
        ended.started_at = board_.started_at;
        if (setup_.isolation == Isolation::landlock) {
            ended.refusal = take_refusal(was_signalled || ended.survivors != Tasks{});
        }
        ended.reusable = !ipc_ || ipc_->clear();
        return ended;
    }

    protocol::Refusal take_refusal(bool had_kills) {
        // An ordinary box refers few calls, and asking about missed ones would slow every run.
        if (!setup_.redirects) {
            return board_.refusal.exchange(protocol::Refusal::none);
        }
        // The keeper learns that it missed a call only from the next one, so here is one that does nothing.
        ::fchmodat(AT_FDCWD, "", 0, 0);
        const bool has_missed_a_call = board_.has_missed_a_call.exchange(false);
        const protocol::Refusal refusal = board_.refusal.exchange(protocol::Refusal::none);
        // A process that we kill takes its call with it, and is none the worse.
        if (refusal == protocol::Refusal::none && has_missed_a_call && !had_kills) {
            return protocol::Refusal::interruption;
        }
        return refusal;
    }

    // The rest of a run dies with its first process, except during a grace period. Returns whether the
    // harness had it signalled.
    bool await(Family& family) {
        bool in_grace = false;
        bool was_signalled = false;
        do {
            const bool killing = family.first_has_ended() && !in_grace;
            if (killing) {
                family.signal(SIGKILL);
            }
            std::array<pollfd, 2> fds{{{harness_.fd(), POLLIN, 0}, {deaths_.get(), POLLIN, 0}}};
            os::poll(fds, killing ? std::optional(std::chrono::milliseconds(1)) : std::nullopt);
            if (fds[0].revents != 0) {
                const auto delivery = harness_.receive();
                const int signal = delivery ? std::get<protocol::Signal>(delivery->message).number : SIGKILL;
                family.signal(signal);
                was_signalled = true;
                in_grace = signal == SIGTERM;
                if (in_grace) {
                    family.signal(SIGCONT);
                }
            }
            if (fds[1].revents != 0) {
                os::take_signal(deaths_);
            }
        } while (family.reap());
        return was_signalled;
    }

    const protocol::Channel& harness_;
    const protocol::Channel& keeper_;
    const protocol::Setup& setup_;
    protocol::Board& board_;
    protocol::ScratchPaths paths_;
    os::Fd deaths_;
    std::optional<PrivateRoot> root_;
    std::optional<IpcObjects> ipc_;
    // These three are for `landlock` isolation.
    std::vector<protocol::Grant> grants_;
    std::vector<os::Fd> writable_;
    os::Fd ruleset_;
};

} // namespace

void serve(const protocol::Channel& harness, const protocol::Channel& keeper, const protocol::Setup& setup,
           protocol::Board& board) {
    try {
        Server(harness, keeper, setup, board).run();
    } catch (const std::exception& error) {
        harness.send(protocol::Failed{error.what()});
    }
    ::_exit(0);
}

} // namespace usbox::helper

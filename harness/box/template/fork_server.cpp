// A template stands to its runs as the helper does to cold ones. It is PID 1, so they cannot signal it. It is
// not dumpable, and has a capability that they lack, so they cannot trace, read or renice it. In all else it
// is confined as they are.
//
// Every run gets a copy of the template's memory, so nothing of a run may stay there. The fork reads the
// command and takes the streams. The template learns only how the run ended, and wipes that.
//
// A Signal is for the run that was last asked for on the same channel, and waits until that has begun.

#include "harness/box/template/fork_server.hpp"

#include "harness/box/channel.hpp"
#include "harness/box/helper/capabilities.hpp"
#include "harness/box/helper/family.hpp"
#include "harness/box/helper/ipc.hpp"
#include "harness/box/template/heap.hpp"
#include "harness/box/template/interpreter.hpp"
#include "harness/box/template/layout.hpp"
#include "harness/box/template/process_image.hpp"
#include "harness/os/mapping.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"

#include <cstring>

#include <sys/wait.h>
#include <unistd.h>

namespace usbox::warm {
namespace {

// The exit codes of a fork whose program never began.
constexpr int missed_its_start = 1;
constexpr int declined_its_start = 2;

// Overwrites the frames that the caller's last call has left behind.
[[gnu::noinline]] void wipe_stack() {
    std::array<char, 8192> frames; // NOLINT(*-member-init): it is about to be
    ::explicit_bzero(frames.data(), frames.size());
}

class ForkServer {
public:
    explicit ForkServer(Interpreter& interpreter)
        : interpreter_(interpreter), ipc_(os::Fd(layout::queues_fd)), channel_(os::Fd(layout::channel_fd)),
          door_(os::Fd(layout::door_fd)),
          board_(layout::board_fd, sizeof(protocol::Board), PROT_READ | PROT_WRITE),
          deaths_(os::catch_signals({SIGCHLD})) {
        ::close(layout::board_fd);
        ::close(layout::library_fd);
        os::check(::prctl(PR_SET_DUMPABLE, 0), "cannot make the template private");
    }

    void serve(const protocol::HeadStart& head_start) {
        channel_.send(protocol::TemplateReady{head_start});
        while (await_command()) {
            // The fork holds this open until its program begins, as vfork holds the helper until an exec.
            os::Pipe starting = os::make_pipe();
            const pid_t pid = os::check(::fork(), "cannot start a process");
            if (pid == 0) {
                become_program(std::move(starting.write));
            }
            starting.write.close();
            std::array<pollfd, 1> fds{{{starting.read.get(), POLLIN, 0}}};
            while (fds.front().revents == 0) {
                os::poll(fds);
            }
            attend(pid);
            wipe_stack();
        }
    }

private:
    [[nodiscard]] protocol::Board& board() const { return *static_cast<protocol::Board*>(board_.data()); }

    // False once the harness has hung up.
    [[nodiscard]] bool await_command() const {
        while (const std::optional<protocol::Delivery> delivery = channel_.receive()) {
            // A Signal here has crossed our Ended on the wire.
            if (!std::holds_alternative<protocol::Signal>(delivery->message)) {
                return true;
            }
        }
        return false;
    }

    [[gnu::noinline]] void attend(pid_t first) const {
        helper::Family family(first, true);
        family.await(channel_, deaths_);
        protocol::Ended ended = family.summary();
        ended.started_at = board().started_at;
        const bool has_begun = ended.started_at != Clock::time_point();
        if (!has_begun) {
            ended.exec_error = ECANCELED;
        }
        // A Start that is left at the door would be taken for the next run's.
        const bool has_taken_its_start = has_begun || ended.wait_status == W_EXITCODE(declined_its_start, 0);
        ended.reusable = has_taken_its_start && ipc_.is_empty();
        channel_.send(ended);
    }

    // If a step fails, the board shows that the program never began.
    [[noreturn, gnu::noinline]] void become_program(os::Fd starting) {
        // A fork is to overflow its stack no later than a cold start, which keeps the command there.
        std::array<char, layout::largest_command + 8192> margin; // NOLINT(*-member-init): it is never used
        asm volatile("" : : "r"(margin.data()));
        int exit_code = missed_its_start;
        try {
            protocol::Delivery delivery = door_.receive().value();
            exit_code = declined_its_start;
            adopt_command(std::move(delivery), starting);
        } catch (const std::exception&) {
            ::_exit(exit_code);
        }
        starting.close();
        interpreter_.run();
    }

    void adopt_command(protocol::Delivery delivery, const os::Fd& starting) {
        const auto& start = std::get<protocol::Start>(delivery.message);
        os::check(::setsid(), "cannot start a session");
        int target = 0;
        for (const os::Fd& stream : delivery.descriptors) {
            os::check(::dup2(stream.get(), target++), "cannot attach a stream");
        }
        delivery.descriptors.clear();
        const auto kept = static_cast<unsigned>(starting.get());
        os::check(::close_range(layout::channel_fd, kept - 1, 0), "cannot close the template's descriptors");
        os::check(::close_range(kept + 1, ~0U, 0), "cannot close the template's descriptors");
        for (const protocol::Rlimit& limit : start.rlimits) {
            os::check(::syscall(SYS_prlimit64, 0, limit.resource, &limit.value, nullptr),
                      "cannot set a resource limit");
        }
        os::check(helper::set_capabilities({}), "cannot drop the capability");
        os::check(::prctl(PR_SET_DUMPABLE, 1), "cannot make the program dumpable");
        os::check(::prctl(PR_SET_PDEATHSIG, SIGKILL), "cannot tie the program to the template");
        handlers_.restore();
        const sigset_t no_signals{};
        ::pthread_sigmask(SIG_SETMASK, &no_signals, nullptr);
        shown_command_.replace(start);

        interpreter_.adopt(start);
        board().started_at = Clock::now();
        board_ = {};
    }

    Interpreter& interpreter_;
    helper::IpcObjects ipc_;
    protocol::Channel channel_;
    protocol::Channel door_;
    os::Mapping board_;
    ShelvedHandlers handlers_;
    ShownCommand shown_command_;
    os::Fd deaths_;
};

} // namespace

void serve(std::span<char*> arguments) {
    const Duration spent_on_confinement = os::thread_cpu();
    os::check(helper::set_capabilities({.permitted = helper::template_capability_bit}),
              "cannot put the capability away");
    for (const char* name : {"LD_PRELOAD", "LD_BIND_NOW"}) {
        ::unsetenv(name); // NOLINT(concurrency-mt-unsafe): there is one thread
    }

    Interpreter interpreter(arguments);
    plug_holes_in_heaps();
    protocol::HeadStart head_start = measure_head_start();
    head_start.cpu -= spent_on_confinement;
    check_for_shared_state();
    ForkServer(interpreter).serve(head_start);
}

} // namespace usbox::warm

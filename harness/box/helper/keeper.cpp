#include "harness/box/helper/keeper.hpp"

#include "harness/box/helper/inheritance.hpp"
#include "harness/box/helper/mediator.hpp"
#include "harness/box/helper/name_service.hpp"
#include "harness/box/helper/server.hpp"
#include "harness/box/helper/template_processes.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"

#include <array>
#include <csignal>
#include <vector>

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

std::string identity_map(unsigned id) {
    return std::to_string(id) + " " + std::to_string(id) + " 1";
}

// All but the PID namespace, of which the helper and each template have their own. Root needs no user
// namespace, since its programs change uid. Anyone else keeps their own id inside, which is not 0, so exec
// grants no capabilities.
void enter_namespaces(const protocol::Setup& setup) {
    if (!setup.uid) {
        const uid_t uid = ::geteuid();
        const gid_t gid = ::getegid();
        os::check(::unshare(CLONE_NEWUSER), "cannot create a user namespace");
        os::write_setting(AT_FDCWD, "/proc/self/uid_map", identity_map(uid));
        os::write_setting(AT_FDCWD, "/proc/self/setgroups", "deny");
        os::write_setting(AT_FDCWD, "/proc/self/gid_map", identity_map(gid));
    }
    os::check(::unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS),
              "cannot create namespaces");
    constexpr std::string_view name = "usbox";
    os::check(::sethostname(name.data(), name.size()), "cannot set the host name");
}

// Returns when the helper has died or the harness has hung up.
void watch(const protocol::Channel& harness, const protocol::Channel& helper, Mediator& mediator,
           NameService& names, TemplateProcesses& templates) {
    os::Fd listener;
    while (true) {
        std::vector<pollfd> fds{{harness.fd(), 0, 0}, {helper.fd(), POLLIN, 0}, {listener.get(), POLLIN, 0}};
        names.fill(fds);
        templates.fill(fds);
        os::poll(fds);
        if (fds[0].revents != 0) {
            return;
        }
        names.attend();
        templates.attend();
        if (fds[1].revents != 0) {
            auto delivery = helper.receive();
            if (!delivery) {
                return;
            }
            if (const auto* furnish = std::get_if<protocol::Furnish>(&delivery->message)) {
                mediator.learn_grants(furnish->grants);
            } else if (const auto* request = std::get_if<protocol::StartTemplate>(&delivery->message)) {
                templates.start(*request, std::move(delivery->descriptors));
            } else {
                listener = std::move(delivery->descriptors.at(0));
            }
        } else if ((fds[2].revents & POLLIN) != 0) {
            mediator.answer(listener);
        }
    }
}

// The harness samples a run through the helper's pid on the board, which only the keeper knows. So the helper
// answers nothing until that is there, or the keeper has died.
void await_own_pid(const protocol::Board& board, const os::Fd& keeper) {
    std::array<pollfd, 1> fds{{{keeper.get(), 0, 0}}};
    while (board.helper == 0 && fds.front().revents == 0) {
        os::poll(fds, std::chrono::microseconds(50));
    }
}

// Ends the box however the keeper leaves.
class Undertaker {
public:
    explicit Undertaker(pid_t helper) : helper_(helper) {}
    Undertaker(const Undertaker&) = delete;
    Undertaker& operator=(const Undertaker&) = delete;
    ~Undertaker() {
        ::kill(helper_, SIGKILL);
        ::waitpid(helper_, nullptr, 0);
        os::end_descendants();
    }

private:
    pid_t helper_;
};

} // namespace

void run_box(const protocol::Channel& harness, const protocol::Setup& setup,
             std::span<const os::Fd> descriptors) {
    const os::Mapping shared(descriptors[0].get(), sizeof(protocol::Board), PROT_READ | PROT_WRITE);
    auto& board = *static_cast<protocol::Board*>(shared.data());
    ::umask(022);
    os::check(::chdir("/"), "cannot change to /");
    if (setup.isolation == Isolation::namespaces) {
        enter_namespaces(setup);
    }
    // Only now: the id maps of a process that is not dumpable belong to root.
    os::check(::prctl(PR_SET_DUMPABLE, 0), "cannot make the helper private");
    os::check(::prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot become a subreaper");

    auto [keeper_end, helper_end] = os::make_socket_pair();
    const auto enter = harness.receive();
    if (!enter) {
        return;
    }
    const std::uint64_t namespaces = setup.isolation == Isolation::namespaces ? CLONE_NEWPID : 0;
    const pid_t helper = fork_into_cgroup(setup.accounting, enter->descriptors, namespaces);
    if (helper == 0) {
        keeper_end.close();
        os::check(::prctl(PR_SET_PDEATHSIG, SIGKILL), "cannot tie the helper to its keeper");
        await_own_pid(board, helper_end);
        const protocol::Channel keeper(std::move(helper_end));
        serve(harness, keeper, setup, board);
    }
    const Undertaker undertaker(helper);
    helper_end.close();
    board.helper = helper;
    NameService names(setup);
    Mediator mediator(helper, setup, board, names);
    TemplateProcesses templates(setup, descriptors[0], enter->descriptors);
    watch(harness, protocol::Channel(std::move(keeper_end)), mediator, names, templates);
}

} // namespace usbox::helper

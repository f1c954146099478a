#include "harness/box/helper/template_processes.hpp"

#include "harness/box/channel.hpp"
#include "harness/box/helper/capabilities.hpp"
#include "harness/box/helper/child.hpp"
#include "harness/box/helper/filter.hpp"
#include "harness/box/helper/inheritance.hpp"
#include "harness/box/helper/ipc.hpp"
#include "harness/box/helper/private_root.hpp"
#include "harness/box/template/layout.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process.hpp"

#include <csignal>

#include <sched.h>

// From template/library_bytes.c.
// NOLINTBEGIN(*-avoid-c-arrays)
extern "C" const char usbox_template_begin[];
extern "C" const char usbox_template_end[];
// NOLINTEND(*-avoid-c-arrays)

namespace usbox::helper {
namespace {

// A copy that none of a template's own descriptors will replace.
os::Fd copy_out_of_the_way(const os::Fd& fd) {
    return os::Fd(
        os::check(::fcntl(fd.get(), F_DUPFD_CLOEXEC, layout::queues_fd + 1), "cannot copy a descriptor"));
}

// Only a capability that is in the bounding set can be made inheritable, so this comes before that is
// emptied.
void bequeath_capability() {
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
    os::check(::syscall(SYS_capget, &header, sets.data()), "cannot read the capabilities");
    sets.front().inheritable = template_capability_bit;
    os::check(set_capabilities(sets.front()), "cannot keep a capability");
}

pollfd watch_for_shutting(const os::Fd& door) {
    return {.fd = door.get(), .events = POLLRDHUP, .revents = 0};
}

} // namespace

void TemplateProcesses::start(const protocol::StartTemplate& request, std::vector<os::Fd> descriptors) {
    const pid_t keeper = ::getpid();
    try {
        if (!library_) {
            library_ = os::sealed_copy({usbox_template_begin, usbox_template_end});
        }
        os::Fd door = copy_out_of_the_way(descriptors.at(layout::door_fd));
        const protocol::Channel harness(copy_out_of_the_way(door));
        const pid_t pid = fork_into_cgroup(setup_.accounting, entrances_, CLONE_NEWPID | CLONE_NEWNS);
        if (pid == 0) {
            become_template(request.start, std::move(descriptors));
        }
        processes_.push_back({.pid = pid, .door = std::move(door)});
        harness.send(protocol::TemplateStarted{pid});
    } catch (const std::system_error&) {
        // The box can do without the template, which may be who has failed.
        if (::getpid() != keeper) {
            ::_exit(1);
        }
    }
}

void TemplateProcesses::become_template(protocol::Start start, std::vector<os::Fd> descriptors) const {
    try {
        descriptors.push_back(copy_out_of_the_way(board_));
        descriptors.push_back(copy_out_of_the_way(library_));
        descriptors.push_back(IpcObjects::open_queues(setup_));
        for (os::Fd& descriptor : descriptors) {
            descriptor = copy_out_of_the_way(descriptor);
        }
        const os::Fd root = copy_out_of_the_way(PrivateRoot::with_own_proc(setup_));
        bequeath_capability();
        prepare_inheritance(setup_);
        load_filter(setup_);

        start.environment.emplace_back(layout::preload_setting);
        start.environment.emplace_back(layout::binding_setting);
        const std::string work = protocol::scratch_paths(setup_.isolation, setup_.folder).work;
        protocol::Board unread{};
        exec_template({.start = start,
                       .setup = setup_,
                       .streams = descriptors,
                       .root = root.get(),
                       .ruleset = -1,
                       .work = work.c_str(),
                       .board = unread});
    } catch (const std::exception&) {
        ::_exit(1);
    }
}

void TemplateProcesses::fill(std::vector<pollfd>& fds) const {
    for (const Process& process : processes_) {
        fds.push_back(watch_for_shutting(process.door));
    }
}

void TemplateProcesses::attend() {
    for (auto process = processes_.begin(); process != processes_.end();) {
        std::array<pollfd, 1> fds{watch_for_shutting(process->door)};
        os::poll(fds, Duration{});
        if (fds.front().revents == 0) {
            ++process;
            continue;
        }
        ::kill(process->pid, SIGKILL);
        os::wait_for(process->pid);
        process = processes_.erase(process);
    }
}

} // namespace usbox::helper

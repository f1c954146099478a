#include "harness/box/template/process_image.hpp"

#include "harness/box/template/layout.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process_tree.hpp"
#include "harness/os/split.hpp"

#include <stdexcept>

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox::warm {
namespace {

std::string own_file(const char* name) {
    return os::read_all(os::open(std::string("/proc/self/") + name, O_RDONLY));
}

void require(bool holds, const char* otherwise) {
    if (!holds) {
        throw std::runtime_error(otherwise);
    }
}

} // namespace

void check_for_shared_state() {
    // A library such as OpenBLAS ends its threads when it learns of a fork.
    const pid_t trial = os::check(::fork(), "cannot fork");
    if (trial == 0) {
        ::_exit(0);
    }
    ::waitpid(trial, nullptr, 0);
    require(::waitpid(-1, nullptr, WNOHANG | __WALL) == -1, "it has started a process");
    // A thread that has been joined may take a moment more to leave the process.
    for (int round = 0; os::table_value(own_file("status"), "Threads:") > 1; ++round) {
        require(round < 100, "it has started a thread");
        os::poll({}, std::chrono::milliseconds(1));
    }

    for (const std::string& name : os::list_directory("/proc/self/fd")) {
        const auto fd = static_cast<int>(os::leading_number(name));
        require(fd <= layout::queues_fd || ::fcntl(fd, F_GETFD) == -1, "it has left a file open");
    }
    const std::string mappings = own_file("maps");
    for (std::string_view line : os::split(mappings, '\n')) {
        os::take_field(line, ' ');
        const std::string_view mode = os::take_field(line, ' ');
        const bool is_writable = mode.find('w') != std::string_view::npos || line.ends_with(" (deleted)");
        require(!mode.ends_with('s') || !is_writable, "it has shared memory");
    }
}

protocol::HeadStart measure_head_start() {
    const std::string status = own_file("status");
    return {.cpu = os::thread_cpu(),
            .resident = kibibytes(os::table_value(status, "VmHWM:")),
            .private_memory = kibibytes(os::table_value(status, "RssAnon:")),
            .threads = {os::table_value(status, "Threads:")}};
}

ShelvedHandlers::ShelvedHandlers() {
    for (int signal = 1; signal < NSIG; ++signal) {
        struct sigaction action{};
        if (::sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_DFL) {
            handlers_.emplace_back(signal, action);
            std::ignore = std::signal(signal, SIG_DFL);
        }
    }
}

void ShelvedHandlers::restore() const {
    for (const auto& [signal, action] : handlers_) {
        os::check(::sigaction(signal, &action, nullptr), "cannot restore a signal's handler");
    }
}

ShownCommand::ShownCommand() {
    const std::string status = own_file("stat");
    const std::vector<std::string_view> fields =
        os::split(std::string_view(status).substr(status.rfind(") ") + 2), ' ');
    // Numbered as in proc(5).
    const auto field = [&](std::size_t number) { return os::leading_number(fields.at(number - 3)); };
    map_.start_code = field(26);
    map_.end_code = field(27);
    map_.start_stack = field(28);
    map_.start_data = field(45);
    map_.end_data = field(46);
    map_.start_brk = field(47);
    map_.exe_fd = ~0U;
}

void ShownCommand::replace(const protocol::Start& start) {
    const auto append = [&](const std::vector<std::string>& words) {
        for (const std::string& word : words) {
            text_.append(word.c_str(), word.size() + 1);
        }
        return text_.size();
    };
    const std::size_t arguments_size = append(start.arguments);
    const std::size_t whole_size = append(start.environment);
    map_.arg_start = reinterpret_cast<std::uintptr_t>(text_.data());
    map_.arg_end = map_.arg_start + arguments_size;
    map_.env_start = map_.arg_end;
    map_.env_end = map_.arg_start + whole_size;
    map_.brk = static_cast<std::uint64_t>(::syscall(SYS_brk, 0));
    ::prctl(PR_SET_MM, PR_SET_MM_MAP, &map_, sizeof map_, 0);
}

} // namespace usbox::warm

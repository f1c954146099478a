#include "harness/box/helper/call.hpp"

#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process_tree.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <limits>

#include <sys/ioctl.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

// The number on the line of a process's `file` that begins with `label`. Nothing for a word such as
// "unlimited".
std::optional<std::uint64_t> number_in(pid_t process, const std::string& file, const std::string& label,
                                       int base) {
    const std::string text = os::try_read(os::proc_path(process, file)).value_or("");
    const std::size_t line = text.find("\n" + label);
    if (line == std::string::npos) {
        throw std::system_error(ESRCH, std::generic_category());
    }
    const std::size_t start = std::min(text.find_first_not_of(" \t", line + 1 + label.size()), text.size());
    std::uint64_t number = 0;
    if (std::from_chars(text.data() + start, text.data() + text.size(), number, base).ec != std::errc()) {
        return std::nullopt;
    }
    return number;
}

} // namespace

std::optional<Call> Call::receive(const os::Fd& listener) {
    Call call(listener.get());
    if (::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &call.notice_) == -1) {
        return std::nullopt;
    }
    return call;
}

bool Call::reply(const Reply& reply) const {
    seccomp_notif_resp response{.id = notice_.id, .val = reply.value, .error = -reply.error, .flags = 0};
    if (reply.proceeds) {
        response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    }
    return ::ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response) == 0;
}

os::Fd Call::open_memory(int access) const {
    os::Fd memory = os::open(os::proc_path(caller(), "mem"), access);
    // A caller that still waits has not left its process id to another.
    os::check(::ioctl(listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &notice_.id), "the caller has gone");
    return memory;
}

void Call::read_bytes(std::size_t index, std::span<std::byte> bytes) const {
    const auto address = static_cast<off_t>(argument(index));
    if (::pread(open_memory(O_RDONLY).get(), bytes.data(), bytes.size(), address) <= 0) {
        throw std::system_error(EFAULT, std::generic_category());
    }
}

std::string Call::read_path(std::size_t index) const {
    auto text = read<std::array<char, PATH_MAX>>(index);
    text.back() = '\0';
    return text.data();
}

void Call::write(std::size_t index, std::span<const std::byte> bytes) const {
    const auto address = static_cast<off_t>(argument(index));
    if (::pwrite(open_memory(O_WRONLY).get(), bytes.data(), bytes.size(), address) != std::ssize(bytes)) {
        throw std::system_error(EFAULT, std::generic_category());
    }
}

mode_t Call::umask() const {
    return static_cast<mode_t>(number_in(caller(), "status", "Umask:", 8).value_or(0));
}

std::uint64_t Call::file_size_limit() const {
    return number_in(caller(), "limits", "Max file size", 10)
        .value_or(std::numeric_limits<std::uint64_t>::max());
}

std::string Call::path_of(int descriptor) const {
    return os::proc_path(caller(), descriptor == AT_FDCWD ? "cwd" : "fd/" + std::to_string(descriptor));
}

int Call::give(const os::Fd& file, bool closes_on_exec, std::optional<int> in_place_of) const {
    seccomp_notif_addfd request{};
    request.id = notice_.id;
    request.srcfd = static_cast<std::uint32_t>(file.get());
    if (closes_on_exec) {
        request.newfd_flags = O_CLOEXEC;
    }
    if (in_place_of) {
        request.flags = SECCOMP_ADDFD_FLAG_SETFD;
        request.newfd = static_cast<std::uint32_t>(*in_place_of);
    }
    return os::check(::ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &request), "cannot give a descriptor");
}

} // namespace usbox::helper

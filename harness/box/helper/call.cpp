#include "harness/box/helper/call.hpp"

#include "harness/os/error.hpp"
#include "harness/os/process_tree.hpp"

#include <array>
#include <climits>

#include <sys/ioctl.h>
#include <unistd.h>

namespace usbox::helper {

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

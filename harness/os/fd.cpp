#include "harness/os/fd.hpp"

#include "harness/os/error.hpp"

#include <algorithm>
#include <array>

#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

namespace usbox::os {

void Fd::close() noexcept {
    if (fd_ >= 0) {
        const int error = errno;
        ::close(std::exchange(fd_, -1));
        errno = error;
    }
}

Fd try_open(int directory, const std::string& path, int flags, mode_t mode) {
    return Fd(retry([&] { return ::openat(directory, path.c_str(), flags | O_CLOEXEC, mode); }));
}

Fd open(int directory, const std::string& path, int flags, mode_t mode) {
    Fd fd = try_open(directory, path, flags, mode);
    if (!fd) {
        throw_errno((flags & O_CREAT) != 0 ? "cannot create" : "cannot open", path);
    }
    return fd;
}

std::string path_of(int fd) {
    return "/proc/self/fd/" + std::to_string(fd);
}

struct stat status_of(int fd) {
    struct stat status{};
    check(::fstat(fd, &status), "cannot examine a file");
    return status;
}

void write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count =
            check(retry([&] { return ::write(fd, bytes.data(), bytes.size()); }), "cannot write");
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
}

Pipe make_pipe() {
    std::array<int, 2> ends{};
    check(::pipe2(ends.data(), O_CLOEXEC), "cannot create a pipe");
    return {.read = Fd(ends[0]), .write = Fd(ends[1])};
}

std::pair<Fd, Fd> make_socket_pair() {
    std::array<int, 2> ends{};
    check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "cannot create a socket pair");
    return {Fd(ends[0]), Fd(ends[1])};
}

void poll(std::span<pollfd> fds, std::optional<std::chrono::nanoseconds> timeout) {
    constexpr long second = 1'000'000'000;
    const long nanoseconds = timeout ? std::max<long>(timeout->count(), 0) : 0;
    const timespec limit{.tv_sec = nanoseconds / second, .tv_nsec = nanoseconds % second};
    for (pollfd& fd : fds) {
        fd.revents = 0;
    }
    if (::ppoll(fds.data(), fds.size(), timeout ? &limit : nullptr, nullptr) == -1 && errno != EINTR) {
        throw_errno("cannot poll");
    }
}

Doorbell::Doorbell() : fd_(check(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot create an eventfd")) {}

void Doorbell::ring() const noexcept {
    ::eventfd_write(fd_.get(), 1);
}

void Doorbell::clear() const noexcept {
    eventfd_t rings = 0;
    ::eventfd_read(fd_.get(), &rings);
}

} // namespace usbox::os

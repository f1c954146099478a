#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>

namespace usbox::os {

// Owns a file descriptor. Everything here creates them close-on-exec.
class Fd {
public:
    Fd() = default;
    explicit Fd(int fd) : fd_(fd) {}
    Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Fd& operator=(Fd&& other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Fd() { close(); }

    [[nodiscard]] int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }
    // Leaves errno as it was.
    void close() noexcept;

private:
    int fd_ = -1;
};

// The result is empty, with errno set, if the file cannot be opened.
Fd try_open(int directory, const std::string& path, int flags, mode_t mode = 0);
Fd open(int directory, const std::string& path, int flags, mode_t mode = 0);
inline Fd open(const std::string& path, int flags, mode_t mode = 0) {
    return open(AT_FDCWD, path, flags, mode);
}

// A name for an open descriptor, for the calls that take only paths.
std::string path_of(int fd);
struct stat status_of(int fd);
void write_all(int fd, std::string_view bytes);

struct Pipe {
    Fd read;
    Fd write;
};
Pipe make_pipe();
std::pair<Fd, Fd> make_socket_pair();

// Returns when a descriptor is ready, the timeout has passed or a signal has arrived.
void poll(std::span<pollfd> fds, std::optional<std::chrono::nanoseconds> timeout = {});

// Lets one thread wake another thread's poll loop.
class Doorbell {
public:
    Doorbell();
    void ring() const noexcept;
    void clear() const noexcept;
    [[nodiscard]] int fd() const { return fd_.get(); }

private:
    Fd fd_;
};

} // namespace usbox::os

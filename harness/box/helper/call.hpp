#pragma once

#include "harness/os/fd.hpp"

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include <linux/seccomp.h>

namespace usbox::helper {

struct Reply {
    int error = 0;
    int value = 0;
    // The kernel carries the call out after all. The caller may have changed its memory by then, so this is
    // only for a call that Landlock judges, or that was judged by its registers.
    bool proceeds = false;

    static Reply proceed() { return {.proceeds = true}; }
    // Of a call that was just made on the caller's behalf.
    static Reply like(long result) { return {.error = result == -1 ? errno : 0}; }
};

// A system call that waits for the keeper's reply. What looks into the caller throws std::system_error.
class Call {
public:
    // Nothing if the caller has been interrupted.
    static std::optional<Call> receive(const os::Fd& listener);
    // False if the caller has been interrupted.
    [[nodiscard]] bool reply(const Reply& reply) const;

    // The kernel numbers a filter's calls one after another.
    [[nodiscard]] std::uint64_t serial() const { return notice_.id; }
    [[nodiscard]] int number() const { return notice_.data.nr; }
    [[nodiscard]] pid_t caller() const { return static_cast<pid_t>(notice_.pid); }
    [[nodiscard]] std::uint64_t argument(std::size_t index) const { return notice_.data.args[index]; }
    [[nodiscard]] int integer(std::size_t index) const { return static_cast<int>(argument(index)); }

    // What an argument points to. As much as is mapped is read, and the rest is left zero.
    template <typename Value>
    [[nodiscard]] Value read(std::size_t index) const {
        Value value{};
        read_bytes(index, std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }
    [[nodiscard]] std::string read_path(std::size_t index) const;
    void write(std::size_t index, std::span<const std::byte> bytes) const;

    // The caller's own.
    [[nodiscard]] mode_t umask() const;
    [[nodiscard]] std::uint64_t file_size_limit() const;

    // The name in /proc of one of the caller's descriptors, or of its working folder for AT_FDCWD.
    [[nodiscard]] std::string path_of(int descriptor) const;
    // Gives the caller a copy of `file`, as a new descriptor or in place of one, and returns its number.
    int give(const os::Fd& file, bool closes_on_exec, std::optional<int> in_place_of = {}) const;

private:
    explicit Call(int listener) : listener_(listener) {}

    [[nodiscard]] os::Fd open_memory(int access) const;
    void read_bytes(std::size_t index, std::span<std::byte> bytes) const;

    int listener_;
    seccomp_notif notice_{};
};

} // namespace usbox::helper

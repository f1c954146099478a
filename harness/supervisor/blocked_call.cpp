#include "harness/supervisor/blocked_call.hpp"

#include "harness/os/file.hpp"
#include "harness/os/process_tree.hpp"
#include "harness/os/split.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox {
namespace {

// What a call waits on.
enum class Watch : std::uint8_t { other, poll_list, select_set, epoll_set };
enum class Timeout : std::uint8_t {
    none,
    milliseconds, // An int, which is negative for none.
    pointer
};

struct Signature {
    long number;
    Watch watch = Watch::other;
    Timeout timeout = Timeout::none;
    std::size_t timeout_argument = 0;
};

constexpr auto signatures = std::to_array<Signature>({
    {SYS_read},
    {SYS_readv},
    {SYS_recvfrom},
    {SYS_recvmsg},
    {SYS_accept},
    {SYS_accept4},
    {SYS_wait4},
    {SYS_waitid},
    {SYS_rt_sigsuspend},
    {SYS_futex, Watch::other, Timeout::pointer, 3},
    {SYS_ppoll, Watch::poll_list, Timeout::pointer, 2},
    {SYS_pselect6, Watch::select_set, Timeout::pointer, 4},
    {SYS_epoll_pwait, Watch::epoll_set, Timeout::milliseconds, 3},
    {SYS_epoll_pwait2, Watch::epoll_set, Timeout::pointer, 3},
#ifdef SYS_poll
    {SYS_pause},
    {SYS_poll, Watch::poll_list, Timeout::milliseconds, 2},
    {SYS_select, Watch::select_set, Timeout::pointer, 4},
    {SYS_epoll_wait, Watch::epoll_set, Timeout::milliseconds, 3},
#endif
});

// A run may open no more than this at first.
constexpr std::uint64_t most_descriptors = 1024;

const Signature* signature_of(const BlockedCall& call) {
    const auto* found = std::ranges::find(signatures, call.number, &Signature::number);
    return found != signatures.end() ? found : nullptr;
}

std::uint64_t hexadecimal(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    if (text.starts_with("0x")) {
        text.remove_prefix(2);
    }
    std::uint64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, 16);
    return number;
}

// The kernel reads only the low half of an int argument.
int as_int(std::uint64_t argument) {
    return static_cast<int>(static_cast<std::uint32_t>(argument));
}

std::size_t descriptor_count(std::uint64_t argument) {
    return std::min<std::uint64_t>(static_cast<std::uint32_t>(argument), most_descriptors);
}

// Empty unless all of them can be read.
template <typename Item>
std::vector<Item> read_memory(pid_t thread, std::uint64_t address, std::size_t count) {
    const os::Fd memory = os::try_open(AT_FDCWD, os::proc_path(thread, "mem"), O_RDONLY);
    std::vector<Item> items(count);
    const ssize_t size =
        ::pread(memory.get(), items.data(), count * sizeof(Item), static_cast<off_t>(address));
    if (std::cmp_not_equal(size, count * sizeof(Item))) {
        items.clear();
    }
    return items;
}

bool is_device(pid_t thread, std::int64_t descriptor, const struct stat& device) {
    struct stat status{};
    return ::stat(os::proc_path(thread, fmt::format("fd/{}", descriptor)).c_str(), &status) == 0 &&
           status.st_dev == device.st_dev && status.st_ino == device.st_ino;
}

bool is_in_poll_list(pid_t thread, const BlockedCall& call, const struct stat& device) {
    const auto list = read_memory<pollfd>(thread, call.arguments[0], descriptor_count(call.arguments[1]));
    return std::ranges::any_of(list, [&](const pollfd& entry) {
        return (entry.events & (POLLIN | POLLRDNORM)) != 0 && is_device(thread, entry.fd, device);
    });
}

bool is_in_select_set(pid_t thread, const BlockedCall& call, const struct stat& device) {
    constexpr std::size_t word_size = 64;
    const std::size_t count = descriptor_count(call.arguments[0]);
    const auto words =
        read_memory<std::uint64_t>(thread, call.arguments[1], (count + word_size - 1) / word_size);
    for (std::size_t descriptor = 0; descriptor < count && !words.empty(); ++descriptor) {
        const bool is_set = ((words[descriptor / word_size] >> (descriptor % word_size)) & 1) != 0;
        if (is_set && is_device(thread, static_cast<std::int64_t>(descriptor), device)) {
            return true;
        }
    }
    return false;
}

// Each member has a line such as "tfd:        0 events:       19 data: ...".
bool is_in_epoll_set(pid_t thread, const BlockedCall& call, const struct stat& device) {
    const std::string path = os::proc_path(thread, fmt::format("fdinfo/{}", as_int(call.arguments[0])));
    const std::string members = os::try_read(path).value_or("");
    return std::ranges::any_of(os::split(members, '\n'), [&](std::string_view line) {
        const std::vector<std::string_view> words = os::split(line, ' ');
        const bool is_member = words.size() > 3 && words[0] == "tfd:";
        return is_member && (hexadecimal(words[3]) & EPOLLIN) != 0 &&
               is_device(thread, static_cast<std::int64_t>(os::leading_number(words[1])), device);
    });
}

} // namespace

bool BlockedCall::is_untimed() const {
    const Signature* signature = signature_of(*this);
    if (signature == nullptr) {
        return false;
    }
    const std::uint64_t timeout = arguments.at(signature->timeout_argument);
    switch (signature->timeout) {
    case Timeout::milliseconds:
        return as_int(timeout) < 0;
    case Timeout::pointer:
        return timeout == 0;
    case Timeout::none:
        break;
    }
    return true;
}

BlockedCall parse_blocked_call(std::string_view text) {
    BlockedCall call;
    const std::string_view number = os::take_field(text, ' ');
    std::from_chars(number.data(), number.data() + number.size(), call.number);
    for (std::uint64_t& argument : call.arguments) {
        argument = hexadecimal(os::take_field(text, ' '));
    }
    return call;
}

std::optional<BlockedCall> blocked_call_of(pid_t thread) {
    const std::optional<std::string> text = os::try_read(os::proc_path(thread, "syscall"));
    return text ? std::optional(parse_blocked_call(*text)) : std::nullopt;
}

bool polls_for_input(pid_t thread, const BlockedCall& call, const struct stat& device) {
    const Signature* signature = signature_of(call);
    switch (signature != nullptr ? signature->watch : Watch::other) {
    case Watch::poll_list:
        return is_in_poll_list(thread, call, device);
    case Watch::select_set:
        return is_in_select_set(thread, call, device);
    case Watch::epoll_set:
        return is_in_epoll_set(thread, call, device);
    case Watch::other:
        break;
    }
    return false;
}

} // namespace usbox

#include "harness/box/helper/name_service.hpp"

#include "harness/os/error.hpp"

#include <array>
#include <cstring>

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

// The daemon's protocol. A question is a version, a type and a key. An answer is a version, whether anything
// was found, some numbers, and then strings, each with its closing null.
constexpr std::string_view daemon_path = "/var/run/nscd/socket";
constexpr std::uint32_t version = 2;
constexpr std::int32_t user_by_name = 0;
constexpr std::int32_t user_by_id = 1;
constexpr std::int32_t group_by_name = 2;
constexpr std::int32_t group_by_id = 3;

struct Question {
    std::int32_t version;
    std::int32_t type;
    std::int32_t key_size;
    std::array<char, 1024> key;
};

constexpr std::size_t most_clients = 64;

std::uint32_t size_of(std::string_view text) {
    return static_cast<std::uint32_t>(text.size() + 1);
}

std::string encode(std::initializer_list<std::uint32_t> numbers,
                   std::initializer_list<std::string_view> texts) {
    std::string bytes(reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(std::uint32_t));
    for (const std::string_view text : texts) {
        bytes.append(text).push_back('\0');
    }
    return bytes;
}

} // namespace

NameService::NameService(const protocol::Setup& setup)
    : uid_(setup.uid.value_or(::geteuid())), gid_(setup.uid.value_or(::getegid())),
      home_(protocol::scratch_paths(setup.isolation, setup.folder).temporary) {}

Reply NameService::connect(const Call& call) {
    const auto address = call.read<sockaddr_un>(1);
    const std::string_view path(address.sun_path, ::strnlen(address.sun_path, sizeof address.sun_path));
    if (address.sun_family != AF_UNIX || path != daemon_path || clients_.size() == most_clients) {
        return {.error = EPERM};
    }
    std::array<int, 2> ends{};
    os::check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data()),
              "cannot make a socket");
    clients_.emplace_back(ends[0]);
    std::ignore = call.give(os::Fd(ends[1]), true, call.integer(0));
    return {};
}

void NameService::fill(std::vector<pollfd>& fds) const {
    for (const os::Fd& client : clients_) {
        fds.push_back({.fd = client.get(), .events = POLLIN, .revents = 0});
    }
}

void NameService::attend() {
    std::vector<os::Fd> silent;
    for (os::Fd& client : clients_) {
        // glibc sends a question whole.
        Question question{};
        const ssize_t size = ::read(client.get(), &question, sizeof question);
        if (size == -1 && errno == EAGAIN) {
            silent.push_back(std::move(client));
        } else if (size > 0) {
            question.key.back() = '\0';
            const std::string bytes = answer(question.type, question.key.data());
            ::send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        }
    }
    clients_ = std::move(silent);
}

// Empty for a question of another type, which glibc then puts to the host's files.
std::string NameService::answer(std::int32_t type, std::string_view key) const {
    constexpr std::string_view name = protocol::account_name;
    constexpr std::string_view password = "x";
    constexpr std::string_view shell = "/bin/sh";
    if (type == user_by_name || type == user_by_id) {
        if (key != (type == user_by_id ? std::to_string(uid_) : std::string(name))) {
            return encode({version, 0, 0, 0, 0, 0, 0, 0, 0}, {});
        }
        return encode({version, 1, size_of(name), size_of(password), uid_, gid_, size_of(""), size_of(home_),
                       size_of(shell)},
                      {name, password, "", home_, shell});
    }
    if (type == group_by_name || type == group_by_id) {
        if (key != (type == group_by_id ? std::to_string(gid_) : std::string(name))) {
            return encode({version, 0, 0, 0, 0, 0}, {});
        }
        return encode({version, 1, size_of(name), size_of(password), gid_, 0}, {name, password});
    }
    return {};
}

} // namespace usbox::helper

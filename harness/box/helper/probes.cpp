#include "harness/box/helper/probes.hpp"

#include "harness/os/file.hpp"

#include <cerrno>
#include <string_view>

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

bool can_connect(std::uint16_t port) {
    const os::Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return socket &&
           ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

// There is no operation -1, so the kernel does nothing. Only a filter answers it with EPERM.
bool can_reach_keyrings() {
    return ::syscall(SYS_keyctl, -1) != -1 || errno != EPERM;
}

} // namespace

std::optional<int> run_probe(std::span<char* const> arguments) {
    const std::string_view deed = arguments.empty() ? "" : arguments.front();
    if (deed == "--try-connect" && arguments.size() == 2) {
        return can_connect(static_cast<std::uint16_t>(os::leading_number(arguments[1]))) ? 0 : 1;
    }
    if (deed == "--try-keyring") {
        return can_reach_keyrings() ? 0 : 1;
    }
    return std::nullopt;
}

} // namespace usbox::helper

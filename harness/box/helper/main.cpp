// usbox-box: the keeper and the helper of one box. protocol.hpp explains the processes.

#include "harness/box/channel.hpp"
#include "harness/box/helper/keeper.hpp"
#include "harness/box/helper/probes.hpp"
#include "harness/os/error.hpp"

#include <cstdio>
#include <exception>

int main(int argc, char** argv) {
    using namespace usbox;
    if (const auto code = helper::run_probe({argv + 1, argv + argc})) {
        return *code;
    }
    if (::fcntl(protocol::channel_fd, F_SETFD, FD_CLOEXEC) == -1) {
        std::ignore = std::fputs("usbox-box is part of usbox-harness, which starts it\n", stderr);
        return 2;
    }
    const protocol::Channel harness{os::Fd(protocol::channel_fd)};
    try {
        if (auto delivery = harness.receive()) {
            helper::run_box(harness, std::get<protocol::Setup>(delivery->message), delivery->descriptors);
        }
    } catch (const std::exception& error) {
        harness.send(protocol::Failed{error.what()});
    }
    return 0;
}

#include "harness/box/refusal.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

std::string_view what_was_refused(protocol::Refusal refusal) {
    using enum protocol::Refusal;
    switch (refusal) {
    case shared_folder:
        return "a FIFO, a link, a program or a working folder beneath /tmp or /dev/shm ($TMPDIR allows them)";
    case socket:
        return "a named or datagram Unix socket";
    case system_v:
        return "System V shared memory, semaphores or message queues";
    case message_queue:
        return "a POSIX message queue";
    case inotify:
        return "inotify";
    case interruption:
        return "a system call, since a signal came while the sandbox was checking it";
    case none:
        break;
    }
    return "nothing";
}

} // namespace

std::string describe(protocol::Refusal refusal) {
    return fmt::format(
        "the run failed after landlock isolation had refused it {}; namespaces isolation would "
        "not have, see `usbox-harness doctor`",
        what_was_refused(refusal));
}

} // namespace usbox

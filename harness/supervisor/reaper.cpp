#include "harness/supervisor/reaper.hpp"

#include <sys/wait.h>

namespace usbox {

Exit reap(const protocol::Ended& ended, const Enforcer& enforcer, const EventLog& log) {
    const int status = ended.wait_status;
    const Exit exit =
        WIFSIGNALED(status) ? Exit(Signalled{WTERMSIG(status)}) : Exit(Exited{WEXITSTATUS(status)});
    log.write(Component::reaper, [&] {
        const bool killed = WIFSIGNALED(status) && enforcer.has_sent(WTERMSIG(status));
        return fmt::format("wait4: {}{}; user {}, system {}, peak resident {}", to_string(exit),
                           killed ? " (killed by the sandbox)" : "", to_string(ended.user_time),
                           to_string(ended.system_time), to_string(ended.peak_resident));
    });
    if (ended.survivors.count > 0) {
        log.write(Component::reaper, [&] {
            return fmt::format("also reaped {} that it left; none remains", to_string(ended.survivors));
        });
    }
    return exit;
}

} // namespace usbox

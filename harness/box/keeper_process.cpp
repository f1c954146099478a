#include "harness/box/keeper_process.hpp"

#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"

#include <csignal>
#include <mutex>
#include <set>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox {
namespace {

// A keeper that is killed cannot end its box. The harness adopts what is left, and knows those strays
// as its only children that are not keepers.
class Keepers {
public:
    // A shell that execs us may leave us children of its own, whose orphans we must not take for strays.
    Keepers() : adopts_(os::children_of(::getpid()).empty() && ::prctl(PR_SET_CHILD_SUBREAPER, 1) == 0) {}

    pid_t start(const std::string& program, const os::Fd& socket) {
        static_assert(protocol::channel_fd == 3);
        const std::array<char*, 1> no_environment{};
        const std::scoped_lock lock(mutex_);
        return *alive_.insert(os::spawn({&program, 1}, {-1, -1, -1, socket.get()}, no_environment.data()))
                    .first;
    }

    void reap(pid_t keeper) {
        int status = 0;
        ::waitpid(keeper, &status, 0);
        const std::scoped_lock lock(mutex_);
        alive_.erase(keeper);
        while (adopts_ && status != 0 && end_strays()) {
        }
    }

private:
    [[nodiscard]] bool end_strays() const {
        std::vector<os::Child> strays = os::children_of(::getpid());
        std::erase_if(strays, [&](const os::Child& child) { return alive_.contains(child.pid); });
        for (const os::Child& stray : strays) {
            ::kill(stray.pid, SIGKILL);
            ::waitpid(stray.pid, nullptr, __WALL);
        }
        return !strays.empty();
    }

    bool adopts_;
    std::mutex mutex_;
    std::set<pid_t> alive_;
};

Keepers& keepers() {
    static Keepers instance;
    return instance;
}

} // namespace

KeeperProcess::KeeperProcess(const std::filesystem::path& program) {
    auto [ours, theirs] = os::make_socket_pair();
    channel_ = protocol::Channel(std::move(ours));
    pid_ = keepers().start(program, theirs);
}

KeeperProcess::~KeeperProcess() {
    channel_ = {};
    ::kill(pid_, SIGCONT);
    keepers().reap(pid_);
}

} // namespace usbox

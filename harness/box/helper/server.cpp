#include "harness/box/helper/server.hpp"

#include "harness/box/helper/child.hpp"
#include "harness/box/helper/family.hpp"
#include "harness/box/helper/filter.hpp"
#include "harness/box/helper/inheritance.hpp"
#include "harness/box/helper/ipc.hpp"
#include "harness/box/helper/landlock.hpp"
#include "harness/box/helper/private_root.hpp"
#include "harness/os/process.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <unistd.h>

namespace usbox::helper {
namespace {

std::vector<int> numbers_of(std::span<const os::Fd> descriptors) {
    std::vector<int> numbers(descriptors.size());
    std::ranges::transform(descriptors, numbers.begin(), &os::Fd::get);
    return numbers;
}

class Server {
public:
    Server(const protocol::Channel& harness, const protocol::Channel& keeper, const protocol::Setup& setup,
           protocol::Board& board)
        : harness_(harness), keeper_(keeper), setup_(setup), board_(board),
          paths_(protocol::scratch_paths(setup.isolation, setup.folder)),
          deaths_(os::catch_signals({SIGCHLD})) {
        prepare_inheritance(setup);
        if (setup.isolation == Isolation::namespaces) {
            root_.emplace(setup);
            ipc_.emplace(setup);
        }
        if (const os::Fd listener = load_filter(setup)) {
            keeper.send(protocol::Listener{}, std::array{listener.get()});
        }
    }

    void run() {
        while (auto delivery = harness_.receive()) {
            if (const auto* request = std::get_if<protocol::Furnish>(&delivery->message)) {
                furnish(*request);
            } else if (const auto* start = std::get_if<protocol::Start>(&delivery->message)) {
                harness_.send(run_program(*start, std::move(delivery->descriptors)));
            } else if (std::holds_alternative<protocol::StartTemplate>(delivery->message)) {
                keeper_.send(delivery->message, numbers_of(delivery->descriptors));
            } // A Signal here has crossed our Ended on the wire.
        }
    }

private:
    void furnish(const protocol::Furnish& request) {
        std::vector<os::Fd> folders;
        if (root_) {
            folders = root_->furnish(request);
        } else {
            folders.push_back(make_scratch_folder(paths_.work, S_IRWXU));
            folders.push_back(make_scratch_folder(paths_.temporary, S_IRWXU));
        }
        const std::vector<int> numbers = numbers_of(folders);
        if (setup_.isolation == Isolation::landlock) {
            grants_ = request.grants;
            writable_ = std::move(folders);
            ruleset_ = make_ruleset(grants_, writable_);
        }
        if (setup_.redirects) {
            keeper_.send(request);
        }
        harness_.send(protocol::Furnished{}, numbers);
    }

    protocol::Ended run_program(const protocol::Start& start, std::vector<os::Fd> streams) {
        // No rule can be taken out again, so a run with a terminal gets a set of its own.
        os::Fd own_ruleset;
        if (ruleset_ && start.has_terminal) {
            own_ruleset = make_ruleset(grants_, writable_);
            allow_terminal(own_ruleset, streams.front());
        }
        const Child child = start_child({.start = start,
                                         .setup = setup_,
                                         .streams = streams,
                                         .root = root_ ? root_->fd() : -1,
                                         .ruleset = own_ruleset ? own_ruleset.get() : ruleset_.get(),
                                         .work = paths_.work.c_str(),
                                         .board = board_});
        streams.clear();
        Family family(child.pid, root_.has_value());
        const bool was_signalled = family.await(harness_, deaths_);

        protocol::Ended ended = family.summary();
        ended.exec_error = child.exec_error;
        ended.started_at = board_.started_at;
        if (setup_.isolation == Isolation::landlock) {
            ended.refusal = take_refusal(was_signalled || ended.survivors != Tasks{});
        }
        ended.reusable = !ipc_ || ipc_->clear();
        return ended;
    }

    protocol::Refusal take_refusal(bool had_kills) {
        // An ordinary box refers few calls, and asking about missed ones would slow every run.
        if (!setup_.redirects) {
            return board_.refusal.exchange(protocol::Refusal::none);
        }
        // The keeper learns that it missed a call only from the next one, so here is one that does nothing.
        ::fchmodat(AT_FDCWD, "", 0, 0);
        const bool has_missed_a_call = board_.has_missed_a_call.exchange(false);
        const protocol::Refusal refusal = board_.refusal.exchange(protocol::Refusal::none);
        // A process that we kill takes its call with it, and is none the worse.
        if (refusal == protocol::Refusal::none && has_missed_a_call && !had_kills) {
            return protocol::Refusal::interruption;
        }
        return refusal;
    }

    const protocol::Channel& harness_;
    const protocol::Channel& keeper_;
    const protocol::Setup& setup_;
    protocol::Board& board_;
    protocol::ScratchPaths paths_;
    os::Fd deaths_;
    std::optional<PrivateRoot> root_;
    std::optional<IpcObjects> ipc_;
    // These three are for `landlock` isolation.
    std::vector<protocol::Grant> grants_;
    std::vector<os::Fd> writable_;
    os::Fd ruleset_;
};

} // namespace

void serve(const protocol::Channel& harness, const protocol::Channel& keeper, const protocol::Setup& setup,
           protocol::Board& board) {
    try {
        Server(harness, keeper, setup, board).run();
    } catch (const std::exception& error) {
        harness.send(protocol::Failed{error.what()});
    }
    ::_exit(0);
}

} // namespace usbox::helper

#pragma once

#include "harness/box/helper/call.hpp"
#include "harness/box/helper/name_service.hpp"
#include "harness/box/helper/redirector.hpp"
#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

namespace usbox::helper {

// Decides the system calls that Landlock does not cover and that a filter cannot judge by their
// arguments alone. Programs may signal and re-limit their own processes, and change the modes and times
// of their own files, but nothing else's. It tells the board of refusals that a program could not expect.
// Runs in the keeper, which has no filter.
class Mediator {
public:
    Mediator(pid_t helper, const protocol::Setup& setup, protocol::Board& board, NameService& names)
        : helper_(helper), uid_(setup.uid), own_files_(setup.folder + "/"), board_(board), names_(names),
          redirector_(setup, board) {}

    // Takes one waiting call from the filter's listener, and answers it.
    void answer(const os::Fd& listener);
    void learn_grants(std::span<const protocol::Grant> grants) { redirector_.learn_grants(grants); }

private:
    [[nodiscard]] Reply decide(const Call& call);
    [[nodiscard]] os::Fd find_file(const Call& call, PathArguments arguments, int flags = 0) const;
    [[nodiscard]] os::Fd find_file(const Call& call) const;
    // Each returns 0 or an errno value.
    [[nodiscard]] int check_process(pid_t target) const;
    [[nodiscard]] int check_group(pid_t group) const;
    [[nodiscard]] int check_target(const Call& call) const;
    [[nodiscard]] int change_file(const Call& call) const;

    pid_t helper_;
    std::optional<uid_t> uid_;
    std::string own_files_;
    protocol::Board& board_;
    NameService& names_;
    Redirector redirector_;
    std::optional<std::uint64_t> last_serial_;
};

} // namespace usbox::helper

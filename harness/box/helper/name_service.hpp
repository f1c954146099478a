#pragma once

// The host's /etc/passwd does not know the uid of a box. Before it reads that file, glibc asks the name
// service cache daemon, so the keeper takes the daemon's part, and tells of the one account that a private
// root has. The socket is one of a pair: no daemon of the host's is ever reached.

#include "harness/box/helper/call.hpp"
#include "harness/box/protocol.hpp"

#include <vector>

namespace usbox::helper {

class NameService {
public:
    explicit NameService(const protocol::Setup& setup);

    // Answers a call of `connect`, and refuses any address but the daemon's.
    Reply connect(const Call& call);
    // Adds the sockets on which a question is awaited.
    void fill(std::vector<pollfd>& fds) const;
    // Answers the questions that have come.
    void attend();

private:
    [[nodiscard]] std::string answer(std::int32_t type, std::string_view key) const;

    uid_t uid_;
    gid_t gid_;
    std::string home_;
    std::vector<os::Fd> clients_;
};

} // namespace usbox::helper

#pragma once

// Gives the programs of a `landlock` box a /tmp and a /dev/shm of their own.
//
// To redirect a path, the keeper must see every call that names a file, which slows them all and lets signals
// interrupt them. So an ordinary box refers none, and launch/worker.hpp says when one that redirects is used.
//
// The keeper is under no Landlock rules. It acts only beneath the box's temporary folder, under the programs'
// uid, and follows no link. Every other call proceeds, and Landlock judges it.

#include "harness/box/helper/call.hpp"
#include "harness/box/helper/path_calls.hpp"
#include "harness/box/protocol.hpp"
#include "harness/box/stand_in_paths.hpp"

namespace usbox::helper {

class Redirector {
public:
    Redirector(const protocol::Setup& setup, protocol::Board& board);

    // What is granted stays the host's, even in /tmp.
    void learn_grants(std::span<const protocol::Grant> grants);

    [[nodiscard]] Reply answer(const Call& call, const PathCall& kind) const;
    // What a path of the caller's stands for, if it is redirected.
    [[nodiscard]] std::optional<std::string> real_path(const Call& call, PathArguments arguments) const;

private:
    // An entry, which need not exist, of a folder of the box's.
    struct Place {
        os::Fd folder;
        std::string name;
    };

    [[nodiscard]] std::optional<StandIn> find(const Call& call, PathArguments arguments) const;
    [[nodiscard]] std::optional<StandIn> find_in_tmpdir(const Call& call, PathArguments arguments) const;
    void note_use(const StandIn& stand_in, bool creates) const;
    [[nodiscard]] Reply move(const Call& call, const PathCall& kind, PathArguments source_arguments) const;
    [[nodiscard]] Place descend(const StandIn& stand_in) const;
    [[nodiscard]] Reply act(const Call& call, const PathCall& kind, const Place& place) const;
    [[nodiscard]] Reply open(const Call& call, const Place& place, int flags, int mode) const;
    [[nodiscard]] Reply refuse() const;

    const protocol::Setup& setup_;
    protocol::Board& board_;
    std::string temporary_;
    std::vector<std::string> host_paths_;
};

} // namespace usbox::helper

#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

#include <span>

namespace usbox::protocol {

struct Delivery {
    Message message;
    std::vector<os::Fd> descriptors;
};

// One end of a stream socket that carries messages and descriptors between our own processes.
class Channel {
public:
    Channel() = default;
    explicit Channel(os::Fd socket) : socket_(std::move(socket)) {}

    // False if the other end is gone.
    bool send(const Message& message, std::span<const int> descriptors = {}) const;
    // Blocks. Nothing if the other end is gone.
    [[nodiscard]] std::optional<Delivery> receive() const;

    [[nodiscard]] int fd() const { return socket_.get(); }

private:
    os::Fd socket_;
};

} // namespace usbox::protocol

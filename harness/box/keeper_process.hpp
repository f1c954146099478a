#pragma once

#include "harness/box/channel.hpp"

#include <filesystem>

namespace usbox {

// Owns a running usbox-box. Once it is destroyed, no process of that box is left.
class KeeperProcess {
public:
    explicit KeeperProcess(const std::filesystem::path& program);
    KeeperProcess(const KeeperProcess&) = delete;
    KeeperProcess& operator=(const KeeperProcess&) = delete;
    ~KeeperProcess();

    [[nodiscard]] const protocol::Channel& channel() const { return channel_; }

private:
    protocol::Channel channel_;
    pid_t pid_;
};

} // namespace usbox

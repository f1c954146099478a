#pragma once

#include "harness/os/fd.hpp"

#include <stop_token>
#include <thread>

namespace usbox {

// Turns SIGINT, SIGTERM and SIGHUP into a stop request. Create it before any other thread.
class Interrupts {
public:
    Interrupts();
    Interrupts(const Interrupts&) = delete;
    Interrupts& operator=(const Interrupts&) = delete;
    ~Interrupts() { done_.ring(); }

    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

private:
    os::Fd signals_;
    os::Doorbell done_;
    std::stop_source source_;
    std::jthread listener_;
};

} // namespace usbox

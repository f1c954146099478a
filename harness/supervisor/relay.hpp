#pragma once

// Joins a program's streams to the harness's own through pipes, so that it never holds a terminal or a
// host file. Threads do the waiting, since a stalled reader must not stall the supervisor.

#include "harness/supervisor/spool.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace usbox {

class InputRelay {
public:
    explicit InputRelay(int source);
    InputRelay(const InputRelay&) = delete;
    InputRelay& operator=(const InputRelay&) = delete;
    ~InputRelay() { done_.ring(); }

    [[nodiscard]] const os::Fd& program_end() const { return pipe_.read; }

private:
    void forward(int source);
    // False once the relay is being destroyed.
    [[nodiscard]] bool wait_for(int fd, short event) const;

    os::Pipe pipe_;
    os::Doorbell done_;
    std::jthread thread_;
};

// Holds what its reader has not yet taken, which the output limit bounds. Destroying it waits for that.
class OutputRelay final : public OutputSink {
public:
    explicit OutputRelay(int target);

    void write(std::string_view bytes) override;
    // Ends the line that the program has begun, if there is one, and then writes `line`.
    void write_line(std::string_view line);

private:
    void forward(int target, const std::stop_token& stop);

    bool within_line_ = false;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::string pending_;
    std::jthread thread_;
};

} // namespace usbox

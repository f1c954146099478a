#pragma once

#include "harness/model/outcome.hpp"
#include "harness/supervisor/spool.hpp"

namespace usbox {

// A pipe whose ends a program of another uid may open again, as /dev/stdin or /dev/stdout.
os::Pipe make_shared_pipe();

// A pipe from the program to a sink. We keep its write end too: the end of a run is the helper's to
// report, so a closed pipe would be a wake-up for nothing.
class Outlet {
public:
    Outlet(OutputSink& sink, std::optional<Bytes> limit);
    // `ends` are those of a terminal, and the one to read does not block.
    Outlet(os::Pipe ends, OutputSink& sink, std::optional<Bytes> limit)
        : pipe_(std::move(ends)), sink_(sink), limit_(limit) {}

    [[nodiscard]] int program_end() const { return pipe_.write.get(); }
    [[nodiscard]] pollfd poll_entry() const {
        return {.fd = pipe_.read.get(), .events = POLLIN, .revents = 0};
    }

    // Moves one bufferful. False if there was nothing.
    bool pump();
    [[nodiscard]] std::optional<Violation> violation() const;

private:
    os::Pipe pipe_;
    OutputSink& sink_;
    std::optional<Bytes> limit_;
    Bytes size_;
};

} // namespace usbox

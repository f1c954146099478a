#pragma once

#include "harness/os/fd.hpp"
#include "harness/supervisor/typist.hpp"

namespace usbox {

// A pseudo-terminal for one run. It is nobody's controlling terminal, so no key sends a signal.
class Terminal {
public:
    Terminal();

    // A descriptor to read what is shown from, and one for the program's three streams.
    [[nodiscard]] os::Pipe ends() const;
    [[nodiscard]] const struct stat& status() const { return status_; }

    // Whether a typed line has yet to be read.
    [[nodiscard]] bool has_input() const;
    // Whether some thread is inside `read` on it.
    [[nodiscard]] bool has_reader() const;
    // By the kernel, or by a line editor that has taken over from it.
    [[nodiscard]] bool echoes() const;
    void type(const Keys& keys) const;

private:
    [[nodiscard]] os::Fd open_program_end(int flags) const;

    os::Fd master_;
    os::Fd probe_; // The program's end again, but never blocking.
    struct stat status_{};
};

} // namespace usbox

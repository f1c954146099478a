#pragma once

#include "harness/text/pattern.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// A terminal drops what a line holds beyond this.
inline constexpr std::size_t longest_typed_line = 4095;

// How a run stands towards its terminal.
enum class Wait : std::uint8_t {
    none,      // It is not waiting for input.
    for_input, // It would take a line now, but a timer or another thread may move it on without one.
    for_nothing_else
};

// What is typed at one time.
struct Keys {
    std::string line;        // Without its line feed.
    bool ends_input = false; // Ctrl-D, in place of a line.
};

// Sits at a program's terminal. Like an OutputSink, it must not block.
class Typist {
public:
    Typist() = default;
    Typist(const Typist&) = delete;
    Typist& operator=(const Typist&) = delete;
    virtual ~Typist() = default;

    // Takes the next part of what the terminal shows, the echo of what was typed included.
    virtual void see(std::string_view text) = 0;
    // Called once it has seen all that a waiting program has printed. `echoes` says whether a line that is
    // typed now is likely to be shown.
    virtual std::optional<Keys> answer(Wait wait, bool echoes) = 0;
    // The program is then stopped.
    [[nodiscard]] virtual bool has_finished() const = 0;
};

// Who sits at a run's terminal, and what is known of its runtime.
struct TerminalUse {
    Typist& typist;
    std::vector<Pattern> service_threads; // Names of threads whose timers are not the program's own.
};

} // namespace usbox

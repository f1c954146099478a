#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace usbox {

// Turns what a program writes to a terminal into the text that a person would read there: without escape
// sequences, such as colours, and with LF for CRLF. How the bytes are divided between calls makes no
// difference.
class Screen {
public:
    std::string show(std::string_view bytes);

private:
    enum class State : std::uint8_t { text, escape, control_sequence, command_string };

    void take_text(char byte, std::string& shown);
    [[nodiscard]] bool ends_sequence(char byte) const;
    static State after_escape(char byte);

    State state_ = State::text;
    bool holds_return_ = false; // Until it is known whether a line feed follows.
};

} // namespace usbox

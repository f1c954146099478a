#include "harness/supervisor/screen.hpp"

#include <utility>

// The forms of escape sequences are those of ECMA-48. A line feed ends a broken one, so that it cannot hide
// all that follows.

namespace usbox {
namespace {

constexpr char escape = '\x1b';

bool is_intermediate(char byte) {
    return byte >= ' ' && byte <= '/';
}

bool is_parameter(char byte) {
    return byte >= '0' && byte <= '?';
}

} // namespace

std::string Screen::show(std::string_view bytes) {
    std::string shown;
    shown.reserve(bytes.size());
    for (const char byte : bytes) {
        if (byte == escape) {
            state_ = State::escape;
        } else if (state_ == State::text || byte == '\n') {
            state_ = State::text;
            take_text(byte, shown);
        } else if (state_ == State::escape) {
            state_ = after_escape(byte);
        } else if (ends_sequence(byte)) {
            state_ = State::text;
        }
    }
    return shown;
}

void Screen::take_text(char byte, std::string& shown) {
    const bool follows_return = std::exchange(holds_return_, byte == '\r');
    if (byte == '\r') {
        return;
    }
    if (follows_return && byte != '\n') {
        shown += '\r';
    }
    shown += byte;
}

bool Screen::ends_sequence(char byte) const {
    if (state_ == State::command_string) {
        return byte == '\a';
    }
    return !is_parameter(byte) && !is_intermediate(byte);
}

Screen::State Screen::after_escape(char byte) {
    if (byte == '[') {
        return State::control_sequence;
    }
    if (byte == ']') {
        return State::command_string;
    }
    return is_intermediate(byte) ? State::escape : State::text;
}

} // namespace usbox

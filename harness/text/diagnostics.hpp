#pragma once

#include "harness/text/repeats.hpp"

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace usbox {

// A file of the user's that cannot be used. The text is ready for the terminal.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Collects a file's errors, so that its author sees them all at once, and each mistake once.
class Diagnostics {
public:
    Diagnostics(std::string file, std::string_view source);

    void error(Mark mark, std::string message) {
        errors_.emplace(mark, std::move(message));
        ++count_;
    }
    // Also counts an error that is met again, as one in `defaults` is.
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::string_view line(std::size_t number) const;
    // Throws a InputError that shows each error's line and a caret, if there is an error.
    void raise() const;
    // The same, for an error after which reading cannot go on.
    [[noreturn]] void fail(Mark mark, std::string message);

private:
    [[nodiscard]] std::string render() const;

    std::string file_;
    std::string_view source_;
    MarkedMessages errors_;
    std::size_t count_ = 0;
};

// "; did you mean "wall"?" if one of `choices` is close to `word`, and otherwise nothing.
std::string suggestion(std::string_view word, std::span<const std::string_view> choices);
// A suggestion, or else "; choose from a, b, c".
std::string advice(std::string_view word, std::span<const std::string_view> choices);

} // namespace usbox

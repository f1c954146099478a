#pragma once

// What a function returned, in one form for every language.
//
// A value is encoded as the letter of its kind, the length of its text, a colon and the text. A container's
// items follow, and then a semicolon. So Python's [1, "ab"] is `L4:listi1:1s2:ab;`.

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// Of the encoding, of the values in it, and of their nesting. The drivers stop just past these.
inline constexpr std::size_t max_value_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_value_count = 2'000'000;
inline constexpr std::size_t max_value_depth = 2'000;

// Its texts are views of its encoding.
struct Value {
    enum class Kind : char {
        integer = 'i', // In decimal, of any size.
        real = 'f',
        string = 's',
        character = 'c',
        bytes = 'b',
        word = 'w',   // As the language spells it: None, true, Color.RED.
        cycle = 'r',  // Stands for the container that is so many levels above it.
        opaque = 'x', // Cannot be looked into, so it equals nothing. The text is its type.
        // The text of a container is its type.
        sequence = 'L',
        set = 'S',
        map = 'M',    // Keys and values alternate in the encoding.
        object = 'O', // Like a map, with words for keys.
        pair = 'P',   // A key and its value: each item of a map or an object. Never in an encoding.
    };

    Kind kind = Kind::word;
    bool has_reals = false;  // It is one, or holds one at any depth.
    bool has_opaque = false; // Likewise.
    std::string_view text;
    double number = 0;        // The nearest to an integer or a real.
    std::vector<Value> items; // Sorted, unless it is a sequence or a pair.

    [[nodiscard]] bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
    [[nodiscard]] bool is_unordered() const {
        return kind == Kind::set || kind == Kind::map || kind == Kind::object;
    }
};

// The message describes the value: "a value that is nested more than 2000 deep".
class BadValue : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Throws BadValue for anything but one whole value within the limits.
Value parse_value(std::string_view encoding);
// Only a temporary, which the value would outlive.
Value parse_value(std::string&& encoding) = delete;

// As a programmer would write it: one line of visible text, cut after about `limit` bytes.
std::string show(const Value& value, std::size_t limit = 200);

} // namespace usbox

#pragma once

// The texts and records of report.html, each stored once however often it occurs. A record is a JSON array
// that refers to texts and other records by number, so users' text is only ever inside a JSON string.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace usbox::html {

// What one kind of content may still add to the page.
struct Budget {
    std::size_t bytes = SIZE_MAX;
    bool fell_short = false;
};

class Pool {
public:
    using Number = std::ptrdiff_t;
    static constexpr Number left_out = -1; // It was new, and its budget had no room for it.
    static constexpr Number empty = 0;     // ""
    static constexpr Number nothing = 1;   // null

    // `text` is visible text.
    Number add_text(std::string_view text, Budget& budget);
    Number add_optional(const std::optional<std::string>& text, Budget& budget);
    Number add_record(std::string json, Budget& budget);
    // A name is never left out.
    Number add_name(std::string_view text);
    // Quicker, for a name that is known to occur once.
    Number append_name(std::string_view text);

    // The values, with commas between them.
    [[nodiscard]] const std::string& json() const { return json_; }

private:
    Number append(std::string_view json);

    std::string json_ = R"("",null)";
    Number last_ = nothing;
    std::unordered_map<std::string, Number> numbers_;
};

// Records give times in this unit.
inline std::int64_t microseconds(std::chrono::nanoseconds time) {
    return std::chrono::round<std::chrono::microseconds>(time).count();
}

// What a text takes of a budget.
std::size_t stored_size(std::string_view text);
// The longest start of a text that takes at most `size`.
std::string_view start_within(std::string_view text, std::size_t size);

} // namespace usbox::html

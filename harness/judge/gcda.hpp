#pragma once

// The counts that a program built with --coverage leaves for one object file, as GCC 9 and later and Clang
// write them.
//
// A file is 32-bit words: a header, and then records of a tag, a length and a body. Each function has a
// record, and one more for each kind of its counters. Since GCC 12 a length is in bytes, and before in words.
// A negative one stands for so many counters that are all zero.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

struct Gcda {
    struct Counters {
        std::uint32_t tag = 0;
        std::size_t size = 0;
        std::vector<std::uint64_t> values; // Empty if the file left them out as zeros.
    };
    struct Function {
        std::vector<std::uint32_t> identity; // Empty if the linker took the function from another object.
        std::vector<Counters> counters;
    };

    std::vector<std::uint32_t> header; // Says which compilation of the object the counts are for.
    std::uint32_t summary_tag = 0;     // 0 if it has no summary.
    std::vector<std::uint32_t> summary;
    bool is_summary_first = false; // As GCC has it. Clang puts it after the functions.
    std::vector<Function> functions;
};

// Nothing if the file is damaged, or has counters for more than coverage.
std::optional<Gcda> parse_gcda(std::string_view bytes);
std::string to_bytes(const Gcda& counts);

// Whether the counts are for the compilation that wrote a .gcno file, of which `notes` is the start.
bool belongs_to(const Gcda& counts, std::string_view notes);
// Adds `more` to `total`, as one more run of the program would. False, with no change, unless both are for
// the same compilation.
bool add_counts(Gcda& total, const Gcda& more);

} // namespace usbox

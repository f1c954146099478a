#pragma once

// Reads what AddressSanitizer and UndefinedBehaviorSanitizer print, as GCC and Clang have them.

#include "harness/compare/own_files.hpp"

#include <optional>
#include <vector>

namespace usbox {

// A line in one of the submission's own files.
struct OwnPlace {
    const ProgramFile* file = nullptr;
    std::size_t line = 0;
    std::size_t column = 0; // Zero if it is not known.

    bool operator==(const OwnPlace&) const = default;
};

// A list of calls, from the innermost.
struct CallStack {
    std::vector<OwnPlace> own;
    std::string_view callees; // The frames above the innermost own one.
    std::string offsets;      // Of the frames that have no symbols. These are the same in each run.
};

// It refers to the text that it was read from.
struct SanitizerReport {
    std::string_view before;   // What was printed ahead of it, such as a failed assertion.
    std::string_view headline; // "division by zero", "heap-use-after-free on address ..."
    std::string_view body;     // From the headline's line on.
    CallStack stack;
};

// The report that ended the program, or else the first. A program goes on after doubtful arithmetic, which is
// often harmless, so that must not hide a later crash.
std::optional<SanitizerReport> find_sanitizer_report(std::string_view text,
                                                     std::span<const ProgramFile> files);

// The first stack in `text`.
CallStack read_call_stack(std::string_view text, std::span<const ProgramFile> files);

} // namespace usbox

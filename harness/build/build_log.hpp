#pragma once

// Reads what gcc, clang, a linker, javac, rustc, Python, Node, bash and make print about a program.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// One thing that a tool says. Its strings are the tool's own bytes.
struct Remark {
    std::string file; // Empty if it names none.
    std::size_t line = 0;
    std::string text;
};

// An error or a warning.
struct BuildMessage {
    Remark head;
    std::vector<Remark> notes; // Other places that bear on it, such as a declaration or a macro's use.
    std::string printed;       // All its lines, with the source that they quote.
};

struct BuildLog {
    // The first few of each, in the order in which they were printed.
    std::vector<BuildMessage> errors;
    std::vector<BuildMessage> warnings;
    std::size_t error_count = 0;
    std::size_t warning_count = 0;
    // The start of what belongs to no message.
    std::string rest;
};

// Leaves out echoed commands, and lines that only sum up, such as "ld returned 1 exit status".
// It takes linear time, and keeps a bounded amount.
BuildLog read_build_log(std::string_view text);

} // namespace usbox

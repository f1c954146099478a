#pragma once

// How a language's functions are called.
//
// A driver is a program in that language. It finds `call_request_file` in its working folder, with three
// fields that NUL bytes separate: the call's number in the driver, its setup, and its expression. It writes
// what came of the call to `call_reply_file`, as compare/call_reply.hpp says, and exits with 0. Only what the
// expression prints reaches its stdout.

#include "harness/text/pattern.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace usbox {

inline constexpr const char* call_request_file = ".usbox-call";
inline constexpr const char* call_reply_file = ".usbox-reply";

struct CallDriver {
    // How the driver gets at the program's code.
    enum class Reach : std::uint8_t {
        loads,    // At run time, from the sources that $USBOX_SOURCES lists. A call is only data to it.
        includes, // Its generated source includes the program's.
        links,    // Its generated source is compiled against what the program's own build made.
    };
    struct File {
        std::string_view name;
        std::string_view text;
    };
    // Lines that the generated source needs only if a call mentions something.
    struct Prelude {
        Pattern mention;
        std::string lines;
        std::string_view name; // That the lines declare. A program that has its own does without them.
    };

    std::string_view name;
    Reach reach = Reach::loads;
    std::vector<File> files;
    std::string_view main; // The source that starts it. Unless the driver loads, this is the generated one.
    bool has_exceptions = true;

    // The generated source, with the blanks @package@, @prelude@, @sources@, @library@ and @calls@.
    std::string_view frame;
    std::string_view each_call;     // With the blanks @number@, @setup@ and @expression@.
    std::optional<Pattern> hoisted; // Found in a line of a setup that belongs at the top of a file.
    std::vector<Prelude> preludes;
    std::string_view library;   // Fills @library@ if the calls do not compile without it.
    bool has_overloads = false; // So the library's function may be chosen over the program's.
    // Found in a line that defines a function named like a builtin, which is the group. A driver that loads
    // gets the reference's in $USBOX_REQUIRED.
    std::optional<Pattern> builtin_definition;
    std::vector<std::string> check_arguments; // For the build of a program that needs no entry point.
    std::vector<std::string> build_arguments; // For the driver's build.
    std::vector<Pattern> missing;             // In a build's log. The group is a name that nothing defines.
};

} // namespace usbox

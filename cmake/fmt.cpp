// fmt for a static program, since Debian ships it only as a shared library.
//
// Header-only mode in every source would more than double the time of a build. So it is used in this one,
// and the compiler is told to keep the inline functions, which the other sources then link to.

#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace usbox {

// These two lead to all of fmt's compiled code that the harness needs.
void keep_fmt(fmt::string_view format, fmt::format_args arguments) {
    fmt::vprint(format, arguments);
    fmt::vprint(stderr, fmt::vformat(format, arguments), {});
}

} // namespace usbox

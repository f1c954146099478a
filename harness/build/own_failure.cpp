#include "harness/build/own_failure.hpp"

#include "harness/build/build_log.hpp"
#include "harness/os/error.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

namespace usbox {
namespace {

// More than this is not worth the disk.
constexpr std::size_t most_printed = std::size_t{1} << 20;

bool has_ended_plainly(const Outcome& outcome) {
    constexpr int first_of_a_shells_codes = 126;
    if (outcome.cause || !outcome.exit) {
        return false;
    }
    const auto* exited = std::get_if<Exited>(&*outcome.exit);
    return exited != nullptr && exited->code != 0 && exited->code < first_of_a_shells_codes;
}

bool is_near_a_limit(const Usage& usage, const Limits& limits) {
    const bool is_near_wall = limits.wall && usage.wall >= *limits.wall / 2;
    const bool is_near_cpu = limits.cpu && usage.cpu >= *limits.cpu / 2;
    const bool is_near_memory = limits.memory && usage.memory.count >= limits.memory->count / 2;
    return is_near_wall || is_near_cpu || is_near_memory;
}

bool starts_with_error_in_source(std::string_view printed) {
    const BuildLog log = read_build_log(printed);
    if (log.errors.empty()) {
        return false;
    }
    const Remark& first = log.errors.front().head;
    return first.line > 0 || first.text.starts_with("undefined reference") ||
           first.text.starts_with("multiple definition");
}

// Some runtimes print the system's words for an error in lower case.
bool names_an_error_of_the_host(std::string_view printed) {
    // A program's own mistakes give these, or compilers use the same words for them. A missing file is not
    // among them, since somebody might yet install it.
    constexpr std::array programs_own{EINVAL, EDOM, ERANGE, EILSEQ, EISDIR, ENOTDIR, ENAMETOOLONG};
    constexpr int last_error = EHWPOISON;
    const std::string lowered = ascii_lower(printed);
    for (int error = 1; error <= last_error; ++error) {
        const bool is_programs_own = std::ranges::count(programs_own, error) > 0;
        if (!is_programs_own && lowered.find(ascii_lower(os::error_text(error))) != std::string::npos) {
            return true;
        }
    }
    return false;
}

bool speaks_of_the_host(std::string_view printed) {
    static const Pattern signs(
        R"((?i)cannot allocate|out ?of ?(?:memory|resources)|memory exhausted|MemoryError|bad_alloc)"
        R"(|error (?:while )?(?:reading|writing)|bad class file)"
        R"(|internal compiler error|exception has occurred in the compiler|\bkilled\b|\bsignal\b)"
        R"(|segmentation fault|bus error|clock skew)"
        R"(|no such file|(?:file|command|:) not found|cannot find -l|does not exist|no module named)"
        R"(|can't find crate|(?:cannot|could not) find (?:package|module)|unbound module)");
    return signs.found_in(printed) || names_an_error_of_the_host(printed);
}

} // namespace

bool is_programs_own_failure(const Outcome& outcome, const Limits& limits, std::string_view printed) {
    if (!has_ended_plainly(outcome) || is_near_a_limit(outcome.usage, limits)) {
        return false;
    }
    return printed.size() <= most_printed && starts_with_error_in_source(printed) &&
           !speaks_of_the_host(printed);
}

} // namespace usbox

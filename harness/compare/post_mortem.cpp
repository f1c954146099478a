#include "harness/compare/post_mortem.hpp"

#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <csignal>

#include <fmt/core.h>

namespace usbox {
namespace {

std::string about_time(const Outcome& outcome, Limit limit) {
    const Usage& usage = outcome.usage;
    const std::string cpu = to_string(usage.cpu);
    if (limit == Limit::cpu || 2 * usage.cpu > usage.wall - usage.delay) {
        return fmt::format(
            "it was busy computing, for {} of CPU time: a loop that never ends, perhaps at the end "
            "of its input, or too slow a method",
            cpu);
    }
    switch (outcome.idling) {
    case Idling::sleeping:
        return fmt::format("it was sleeping, and used only {} of CPU time", cpu);
    case Idling::reading:
        return fmt::format(
            "it was waiting for input, and used only {} of CPU time; was its own output flushed?", cpu);
    default:
        return fmt::format(
            "it was waiting, perhaps for a lock, a timer or a child, and used only {} of CPU time", cpu);
    }
}

std::string about_limit(const Outcome& outcome, Limit limit) {
    switch (limit) {
    case Limit::wall:
    case Limit::cpu:
        return about_time(outcome, limit);
    case Limit::memory:
        return "it held too much at once: a very large array, or allocations in a loop that are never freed";
    case Limit::output:
        return "it printed far too much, perhaps in a loop that never ends";
    default:
        return "";
    }
}

std::string about_last_words(std::string_view errors, std::span<const LastWords> signs) {
    for (const auto& [pattern, hint] : signs) {
        if (pattern.found_in(errors)) {
            return visible_line(hint) + headline(pattern.capture(errors).value_or(""));
        }
    }
    return "";
}

std::string about_signal(int signal, const Usage& usage, const Limits& limits) {
    // A full stack is resident, so the peak lies just above its limit.
    const Bytes stack = limits.stack.value_or(Bytes{});
    const bool filled_the_stack = limits.stack && usage.memory >= stack - Bytes{stack.count / 16} &&
                                  usage.memory <= stack + Bytes{stack.count / 4} + mebibytes(8);
    switch (signal) {
    case SIGSEGV:
        return filled_the_stack ? fmt::format("likely a stack overflow: recursion too deep for the {} of "
                                              "stack, or that never ends; or else a bad pointer",
                                              to_string(stack))
                                : "a segmentation fault: a null or dangling pointer, an index out of range, "
                                  "or a stack overflow";
    case SIGBUS:
        return "a bus error: a misaligned pointer, or a read past the end of a mapped file";
    case SIGFPE:
        return "an arithmetic error: usually an integer division or remainder by zero";
    case SIGABRT:
        return "it aborted itself: a failed assertion, an uncaught exception or a damaged heap";
    case SIGILL:
    case SIGTRAP:
        return "an illegal instruction: often undefined behaviour, such as a function that lacks its return";
    case SIGPIPE:
        return "it wrote to a pipe or socket that nothing reads any more";
    case SIGSYS:
        return "it made a system call that the sandbox forbids";
    default:
        return "";
    }
}

} // namespace

std::string post_mortem(const Outcome& outcome, const Limits& limits, std::string_view errors,
                        std::span<const LastWords> signs) {
    if (const auto* violation = outcome.caused_by<Violation>()) {
        return about_limit(outcome, violation->limit);
    }
    if (!outcome.exit || outcome.exit == Exit(Exited{0})) {
        return "";
    }
    if (std::string hint = about_last_words(errors, signs); !hint.empty()) {
        return hint;
    }
    const auto* signalled = std::get_if<Signalled>(&*outcome.exit);
    return signalled != nullptr ? about_signal(signalled->signal, outcome.usage, limits) : "";
}

} // namespace usbox

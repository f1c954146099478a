#include "harness/compare/crash_cause.hpp"

#include "harness/text/line_of.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <array>

#include <fmt/args.h>
#include <fmt/format.h>

namespace usbox {
namespace {

// Where `regex` is found, `words` are said, with its groups for {0}, {1} and so on.
struct Phrase {
    Phrase(const char* regex, const char* said) : pattern(Pattern::deferred(regex)), words(said) {}

    Pattern pattern;
    std::string_view words;
};

// The first that fits, or else nothing.
std::string phrase_for(std::string_view text, std::span<const Phrase> phrases) {
    for (const auto& [pattern, words] : phrases) {
        if (!pattern.found_in(text)) {
            continue;
        }
        fmt::dynamic_format_arg_store<fmt::format_context> groups;
        for (const std::string_view group : pattern.groups(text)) {
            groups.push_back(group);
        }
        return fmt::vformat(words, groups);
    }
    return "";
}

// "v" or "grid[row]". Empty if the line leaves it open. GCC points at one of the brackets, and Clang at
// neither.
std::string indexed_array(const OwnPlace& place) {
    static const Pattern up_to_bracket(R"((\w+(?:\[[^\[\]]*\])*)\s*\[(?:[^\[\]]*\])?\z)");
    static const Pattern only_array(R"(\A[^\[]*?(\w+)\s*\[[^\[]*\z)");
    const std::string_view line = line_of(place.file->text, place.line);
    if (auto name = up_to_bracket.capture(line.substr(0, place.column))) {
        return std::move(*name);
    }
    return only_array.capture(line).value_or("");
}

std::string about_index(const SanitizerReport& report) {
    static const Pattern bounds(R"(\Aindex (-?\d+) out of bounds for type '[^\[]*(?:\[(\d+)\])?)");
    const std::vector<std::string_view> groups = bounds.groups(report.headline);
    if (groups.empty()) {
        return "";
    }
    const std::string_view index = groups[0];
    const std::string_view size = groups[1];
    const std::string name = report.stack.own.empty() ? "" : indexed_array(report.stack.own.front());
    if (size.empty()) {
        return fmt::format("index {} is outside {}", index, name.empty() ? "the array" : name);
    }
    if (name.empty()) {
        return fmt::format("index {} is outside an array of size {}", index, size);
    }
    return fmt::format("index {} is outside {}[{}]", index, name, size);
}

std::string about_overrun(const SanitizerReport& report) {
    static const Pattern overrun(R"(\A[\w-]*buffer-(?:over|under)flow|\Aunknown-crash)");
    static const Pattern function(
        R"( in (?:__interceptor_|__asan_)?(?:__isoc\d+_)?(?:v?[fs]?n?)??(scanf|printf|f?gets|f?puts|str[a-z]+|mem[a-z]+))");
    static const auto places = std::to_array<Phrase>({
        {R"('(\w+)'.* <== Memory access .* overflows)", "past the end of {0}"},
        // A long access that starts in one variable is charged to the next, which it runs into.
        {R"('(\w+)'.*\n.* <== Memory access .* partially underflows)", "past the end of {0}"},
        {R"('(\w+)'.* <== Memory access .* underflows)", "before the start of {0}"},
        {R"((?:right of|after|inside of) global variable '([\w:]+)')", "past the end of {0}"},
        {R"((?:left of|before) global variable '([\w:]+)')", "before the start of {0}"},
        {R"((?:right of|after|inside of) (\d+)-byte region)",
         "past the end of an allocated block of {0} bytes"},
        {R"((?:left of|before) (\d+)-byte region)", "before the start of an allocated block of {0} bytes"},
        {"", "outside an array"},
    });
    if (!overrun.found_in(report.headline)) {
        return "";
    }
    const std::string who = function.capture(report.stack.callees).value_or("it");
    const bool writes = report.body.find("\nWRITE of size") != std::string_view::npos;
    const bool reads_a_string =
        !writes && (who == "printf" || who.ends_with("puts") || who.starts_with("str"));
    return fmt::format("{} {} {}{}", who, writes ? "writes" : "reads", phrase_for(report.body, places),
                       reads_a_string ? "; does the string end with '\\0'?" : "");
}

std::string about_bad_address(const SanitizerReport& report) {
    static const auto by_callee = std::to_array<Phrase>({
        {R"( in \w*scanf)", "scanf was given something that is not an address; is an & missing?"},
        {R"( in \w*(?:printf|puts))", "what is printed as a string (%s) is not one, or is a null pointer"},
        {R"( in (?:__interceptor_)?(?:free|operator delete))", "it frees memory that was never allocated"},
    });
    if (!report.headline.starts_with("SEGV") && !report.headline.starts_with("BUS")) {
        return "";
    }
    if (std::string cause = phrase_for(report.stack.callees, by_callee); !cause.empty()) {
        return cause;
    }
    if (report.body.find("address points to the zero page") != std::string_view::npos) {
        return "a null pointer is used";
    }
    return "it uses memory that it may not: a pointer that was never set, an index far out of range, or a "
           "write to a string literal";
}

// The condition of an assertion in one of the suite's files may be a secret.
std::string about_assertion(std::string_view printed, std::span<const ProgramFile> files) {
    static const Pattern assertion(R"(^(.*?)Assertion [`'](.*)' failed)");
    static const Pattern last_place(R"(\A(?:.*: )?([^:]+):\d+: )");
    const std::vector<std::string_view> groups = assertion.groups(printed);
    if (groups.empty()) {
        return "";
    }
    const std::optional<std::string> file = last_place.capture(groups[0]);
    if (!file || find_own_file(files, *file) == nullptr) {
        return "an assertion failed outside the submitted files";
    }
    return fmt::format("the assertion {} failed", groups[1]);
}

std::string about_abort(const SanitizerReport& report, std::span<const ProgramFile> files) {
    static const auto library_checks = std::to_array<Phrase>({
        {R"(std::(vector|array|deque|basic_string)<.*Assertion '__(?:n|pos) <)",
         "an index is outside its std::{0}"},
        {R"(Assertion '!(?:this->)?empty\(\)' failed)", "it takes an element from an empty container"},
    });
    static const auto last_words = std::to_array<Phrase>({
        {R"(what\(\): +(\w+)::.*\(which is (\d+)\) >= .*\(which is (\d+)\))",
         "index {1} is outside a std::{0} of size {2}"},
        {R"(throwing an instance of '(.+)'\n +what\(\): +(.+))", "the exception {0} is never caught: {1}"},
        {R"(throwing an instance of '(.+)')", "the exception {0} is never caught"},
        {"", "the program aborts itself"},
    });
    if (!report.headline.starts_with("ABRT")) {
        return "";
    }
    if (std::string cause = phrase_for(report.before, library_checks); !cause.empty()) {
        return cause;
    }
    if (std::string cause = about_assertion(report.before, files); !cause.empty()) {
        return cause;
    }
    return phrase_for(report.before, last_words);
}

std::string about_headline(const SanitizerReport& report) {
    static const auto headlines = std::to_array<Phrase>({
        {R"(\A(?:division by zero|FPE))", "division by zero"},
        {R"(\A(?:load of|store to|member \w+ \w+|reference binding to) null pointer)",
         "a null pointer is used"},
        {R"(\Asigned integer overflow: (.+) cannot be represented in type '([^']+)')",
         "{0} overflows: the result does not fit in the type {1}"},
        {R"(\Avariable length array bound .* value (-?\d+))", "an array is declared with the size {0}"},
        {R"(\Aexecution reached the end of a value-returning)",
         "the function ends without returning a value"},
        {R"(\Aheap-use-after-free)", "memory is used after it was freed"},
        {R"(\Aattempting double-free)", "memory is freed again after it was freed"},
        {R"(\Aattempting free on address)", "it frees memory that was never allocated"},
        {R"(\Astack-use-after-)", "a local variable is used after its block or function has ended"},
        {R"(\A(\w+)-param-overlap)", "the source and the destination of {0} overlap"},
        {R"(\Anegative-size-param)", "a size is negative"},
        {R"(\Adetected memory leaks)", "the memory that is allocated here is never freed"},
        {R"(\A(.+?)(?: on (?:unknown )?(?:address )?0x.*)?\z)", "{0}"},
    });
    return phrase_for(report.headline, headlines);
}

// " on line 9", for memory that the submission freed.
std::string where_freed(const SanitizerReport& report, std::span<const ProgramFile> files) {
    const std::size_t at = report.body.find("\nfreed by thread");
    if (at == std::string_view::npos || report.stack.own.empty()) {
        return "";
    }
    const CallStack freeing = read_call_stack(report.body.substr(at), files);
    if (freeing.own.empty()) {
        return "";
    }
    const OwnPlace& place = freeing.own.front();
    if (place.file == report.stack.own.front().file) {
        return fmt::format(" on line {}", place.line);
    }
    return fmt::format(" at {}:{}", place.file->name, place.line);
}

SourceLine source_line(const OwnPlace& place) {
    return {.file = visible_line(place.file->name), .line = place.line};
}

// Where the stack happens to fill is chance, so the place is the call that repeats.
Mistake about_full_stack(std::span<const OwnPlace> calls) {
    constexpr std::ptrdiff_t repeats_of_a_recursion = 3;
    if (calls.empty()) {
        return {.text = "the stack is full"};
    }
    const auto repeated = std::ranges::find_if(calls, [&](const OwnPlace& call) {
        return std::ranges::count(calls, call) >= repeats_of_a_recursion;
    });
    if (repeated != calls.end()) {
        return {.place = source_line(*repeated), .text = "this recursion never ends, or goes too deep"};
    }
    return {.place = source_line(calls.front()), .text = "the local variables are too large for the stack"};
}

} // namespace

bool is_stack_overflow(const SanitizerReport& report) {
    return report.headline.starts_with("stack-overflow");
}

Mistake mistake_in(const SanitizerReport& report, std::span<const ProgramFile> files) {
    if (is_stack_overflow(report)) {
        return about_full_stack(report.stack.own);
    }
    std::string cause = about_abort(report, files);
    for (const auto about : {about_index, about_overrun, about_bad_address, about_headline}) {
        if (cause.empty()) {
            cause = about(report);
        }
    }
    if (cause.ends_with("was freed")) {
        cause += where_freed(report, files);
    }
    Mistake mistake{.text = headline(cause)};
    if (!report.stack.own.empty()) {
        mistake.place = source_line(report.stack.own.front());
    }
    return mistake;
}

} // namespace usbox

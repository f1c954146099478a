#include "harness/build/build_hints.hpp"

#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::string_view mend_main = "declare it as `int main`, and end it with `return 0;`";

bool is_standard_header(std::string_view name) {
    static const Pattern standard(
        R"(\A(?:(?:assert|complex|ctype|errno|fcntl|float|inttypes|limits|locale|math|pthread|setjmp|signal|std\w+)"
        R"(|strings?|time|unistd|wchar|wctype|sys/\w+|bits/stdc\+\+)\.h|[a-z_]+)\z)");
    return standard.found_in(name);
}

// How the header is spelled here, if the name differs from it only as Windows and macOS allow.
std::optional<std::string> right_spelling(std::string name, std::span<const BuildFile> files) {
    std::ranges::replace(name, '\\', '/');
    const std::string lower = ascii_lower(name);
    for (const BuildFile& file : files) {
        if (("/" + ascii_lower(file.name)).ends_with("/" + lower)) {
            return file.name.substr(file.name.size() - lower.size());
        }
    }
    return is_standard_header(lower) ? std::optional(lower) : std::nullopt;
}

std::string about_missing_header(const std::string& name, std::span<const BuildFile> files) {
    const std::string lower = ascii_lower(name);
    if (lower == "conio.h" || lower == "windows.h") {
        return fmt::format("{} exists only on Windows, and the tests run on Linux: remove the #include, and "
                           "what uses it",
                           name);
    }
    const std::optional<std::string> right = right_spelling(name, files);
    if (!right || *right == name) {
        return "";
    }
    const bool differs_in_case = ascii_lower(*right) == lower;
    return visible_line(
        fmt::format("write {} in the #include, not {}: the tests run on Linux, where {}", *right, name,
                    differs_in_case ? "letter case matters in a file's name" : "folders are separated by /"));
}

// Whether the line starts with these words, as a definition does.
bool defines_main_as(std::string_view line, std::string_view type) {
    for (const std::string_view word : {type, std::string_view("main"), std::string_view("(")}) {
        line = trim(line);
        if (!line.starts_with(word)) {
            return false;
        }
        line.remove_prefix(word.size());
    }
    return true;
}

// The line of a file's `void main`. Beside an `int main`, that can only be in a comment.
std::optional<std::size_t> find_void_main(std::string_view text) {
    std::optional<std::size_t> found;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = os::take_field(text, '\n');
        if (defines_main_as(line, "int")) {
            return std::nullopt;
        }
        if (defines_main_as(line, "void")) {
            found = number;
        }
    }
    return found;
}

} // namespace

std::string hint_for_error(std::string_view error, std::span<const BuildFile> files) {
    static const Pattern missing_header(R"(\A'?([^':]+)(?:' file not found|: No such file or directory))");
    static const Pattern main_type(R"(main\S* must return|return type of \S*main\S* is not)");
    static const Pattern no_main(R"(undefined (?:reference to .|symbol: )main\b)");
    if (const auto header = missing_header.capture(error)) {
        return about_missing_header(*header, files);
    }
    if (main_type.found_in(error)) {
        return fmt::format("`void main` is not standard, though some compilers allow it: {}", mend_main);
    }
    if (no_main.found_in(error)) {
        return "the program has no function called main; check its spelling and letter case";
    }
    return "";
}

std::string hint_for_void_main(std::span<const BuildFile> files) {
    for (const BuildFile& file : files) {
        if (file.is_secret || !file.name.ends_with(".c")) {
            continue;
        }
        if (const auto line = find_void_main(file.text)) {
            return fmt::format("{}:{}: with `void main` the exit code is left to chance, and any but 0 means "
                               "failure: {}",
                               visible_line(file.name), *line, mend_main);
        }
    }
    return "";
}

} // namespace usbox

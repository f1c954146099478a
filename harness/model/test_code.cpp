#include "harness/model/test_code.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cctype>
#include <functional>

namespace usbox {
namespace {

constexpr std::string_view placeholder = "[test code, not shown]";
constexpr std::size_t none = std::string_view::npos;
// A shorter line, such as "}" or "1,", is likelier to be a program's output than a quotation.
constexpr std::size_t shortest_line = 6;

// Runtimes put marks and line numbers before a line that they quote: "> ", "E   ", "12 | ".
std::string_view without_margin(std::string_view line) {
    if (line.starts_with("E ")) {
        line.remove_prefix(1);
    }
    return line.substr(std::min(line.find_first_not_of("0123456789>|: \t"), line.size()));
}

bool marks_a_cut(std::string_view line) {
    return line.starts_with('[') && line.ends_with(" left out]");
}

bool is_quoted_line(const TestCode& code, std::string_view line, bool is_cut) {
    const std::string_view whole = trim(line);
    const std::string_view bare = without_margin(whole);
    if (bare.size() < shortest_line) {
        return false;
    }
    if (is_cut) {
        return std::ranges::any_of(code.lines,
                                   [&](const std::string& own) { return own.find(bare) != none; });
    }
    return std::ranges::binary_search(code.lines, whole, std::less<>()) ||
           std::ranges::binary_search(code.lines, bare, std::less<>());
}

// Python names the file on the line before the one that it quotes. A student's line may be the same as ours.
bool introduces_another_file(const TestCode& code, std::string_view line) {
    constexpr std::string_view opening = "File \"";
    line = trim(line);
    if (!line.starts_with(opening)) {
        return false;
    }
    line.remove_prefix(opening.size());
    return !code.has_file(os::take_field(line, '"'));
}

// Where the line says "FILE:", of one of the code's files.
std::size_t find_place(const TestCode& code, std::string_view line) {
    for (const std::string& file : code.files) {
        const std::size_t at = line.find(file + ":");
        const bool starts_a_name =
            at == 0 || (at != none && line[at - 1] != '_' && std::isalnum(line[at - 1] & 0xff) == 0);
        if (starts_a_name) {
            return at;
        }
    }
    return none;
}

// Where the condition of an assertion in the code begins. It follows the place, on the same line or the next.
std::size_t find_assertion(const TestCode& code, std::string_view previous, std::string_view line) {
    for (const std::string_view opening : {"Assertion `", "Assertion '", "assertion failed: "}) {
        const std::size_t at = line.rfind(opening);
        if (at != none && (find_place(code, line) < at || find_place(code, previous) != none)) {
            return at + opening.find_last_of(' ') + 1;
        }
    }
    return none;
}

} // namespace

bool TestCode::has_file(std::string_view path) const {
    return std::ranges::count(files, path.substr(path.rfind('/') + 1)) > 0;
}

std::string TestCode::withheld_from(std::string_view text) const {
    if (lines.empty()) {
        return std::string(text);
    }
    const bool ends_its_line = text.ends_with('\n');
    std::string shown;
    std::string_view previous;
    bool was_withheld = false;
    while (!text.empty()) {
        const std::string_view line = os::take_field(text, '\n');
        const bool is_cut = marks_a_cut(previous) || marks_a_cut(text.substr(0, text.find('\n')));
        const bool is_quoted =
            is_quoted_line(*this, line, is_cut) && !introduces_another_file(*this, previous);
        const bool points_at_it = was_withheld && !line.empty() && line.find_first_not_of(" \t~^") == none;
        if (!is_quoted && !points_at_it) {
            const std::size_t condition = find_assertion(*this, previous, line);
            shown += line.substr(0, condition);
            if (condition != none) {
                shown += placeholder;
            }
            shown += '\n';
        } else if (!was_withheld) {
            shown.append(line.substr(0, line.find_first_not_of(" \t"))).append(placeholder).append("\n");
        }
        was_withheld = is_quoted || points_at_it;
        previous = line;
    }
    if (!ends_its_line && !shown.empty()) {
        shown.pop_back();
    }
    return shown;
}

} // namespace usbox

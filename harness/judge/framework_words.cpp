#include "harness/judge/framework_words.hpp"

#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

using Lines = std::vector<std::string_view>;

struct Patterns {
    Pattern set_up = Pattern::deferred(R"(\A(?:setUp(?:Class|Module)\b|initializationError\z))");
    Pattern tear_down =
        Pattern::deferred(R"(\A(?:tearDown(?:Class|Module)\b|(?:classMethod|executionError|unknown|)\z))");

    std::string python_file =
        R"((?:\S*/(?:_pytest|pytest|pluggy|unittest|xmlrunner|gradescope_utils|importlib|)"
        R"(\.usbox)/\S+|\S*/bin/py\.?test\S*|<frozen [\w.]+>))";
    // Its source follows, further indented.
    Pattern python_frame =
        Pattern::deferred(fmt::format(R"(^\s*File "{0}", line |^{0}:\d+: in )", python_file));
    // In pytest's long style a frame's source comes first, and its place last.
    Pattern pytest_place = Pattern::deferred(fmt::format(R"(^{}:\d+: ?\w*$)", python_file));
    Pattern java_frame = Pattern::deferred(
        R"(^\s*(?:at )?(?:\S+/)?(?:org\.junit|junit\.framework|org\.opentest4j|org\.hamcrest|org\.gradle|usbox|)"
        R"(org\.apache\.(?:maven|tools\.ant)|jdk\.internal\.reflect|sun\.reflect|java\.lang\.reflect)\.\S+\(.*\)$|)"
        R"(^Picked up JAVA_TOOL_OPTIONS)");
    Pattern jdk_frame = Pattern::deferred(R"(^\s*(?:at )?(?:\S+/)?(?:java|jdk)\.\S+\(.*\)$)");
};

const Patterns& patterns() {
    static const Patterns all;
    return all;
}

// Each with its line feed.
Lines lines_of(std::string_view text) {
    Lines lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

std::size_t indent_of(std::string_view line) {
    return line.find_first_not_of(" \t");
}

// Drops the frame of pytest's long style that `kept` ends with, but for the lines of its exception.
void drop_long_frame(Lines& kept, std::size_t start) {
    const auto is_source = [](std::string_view line) { return !line.starts_with("E "); };
    const auto first = kept.begin() + static_cast<std::ptrdiff_t>(start);
    kept.erase(std::remove_if(first, kept.end(), is_source), kept.end());
}

// A console writes a line of a Java traceback with other words before it than a report does.
std::string_view gist_of(std::string_view line) {
    line = trim(line);
    if (line.starts_with("at ") || line.starts_with("=> ")) {
        line.remove_prefix(3);
    }
    return line;
}

bool is_failed_import(const UnitCase& unit) {
    return unit.message == "collection failure" || unit.traits.group.starts_with("unittest.loader.") ||
           unit.name.find(" (unittest.loader.") != std::string::npos;
}

} // namespace

std::string message_of(const UnitCase& unit) {
    if (!is_failed_import(unit)) {
        return unit.message;
    }
    std::string_view last = trim(unit.details);
    last.remove_prefix(last.rfind('\n') + 1);
    if (last.starts_with("E ")) {
        last.remove_prefix(1);
    }
    return "the tests could not be imported: " + headline(trim(last));
}

CaseKind kind_of(const UnitCase& unit) {
    if (!unit.went_wrong()) {
        return CaseKind::test;
    }
    if (is_failed_import(unit) || patterns().set_up.found_in(unit.name)) {
        return CaseKind::set_up;
    }
    if (unit.name == unit.traits.group || patterns().tear_down.found_in(unit.name)) {
        return CaseKind::tear_down;
    }
    return CaseKind::test;
}

std::string_view module_of(std::string_view group) {
    while (!group.empty()) {
        const std::size_t last = group.rfind('.') + 1;
        const bool is_class = last < group.size() && ascii_lower(group[last]) != group[last];
        if (!is_class) {
            break;
        }
        group = group.substr(0, std::max<std::size_t>(last, 1) - 1);
    }
    return group;
}

std::string without_framework_frames(std::string_view text) {
    const Lines lines = lines_of(text);
    Lines kept;
    std::size_t long_frame = 0; // Where in `kept` it starts.
    bool is_in_framework = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::string_view line = lines[index];
        is_in_framework =
            patterns().java_frame.found_in(line) || (is_in_framework && patterns().jdk_frame.found_in(line));
        if (patterns().python_frame.found_in(line)) {
            while (index + 1 < lines.size() && indent_of(lines[index + 1]) > indent_of(line)) {
                ++index;
            }
        } else if (patterns().pytest_place.found_in(line)) {
            drop_long_frame(kept, long_frame);
            long_frame = kept.size();
        } else if (line.starts_with("_ _ _ ")) {
            if (!trim(kept.empty() ? "" : kept.back()).empty()) {
                kept.emplace_back("\n");
            }
            long_frame = kept.size();
        } else if (!is_in_framework) {
            kept.push_back(line);
        }
    }
    return fmt::format("{}", fmt::join(kept, ""));
}

std::string without_tracebacks(std::string_view printed, std::span<const UnitCase> cases) {
    std::string reported;
    for (const UnitCase& unit : cases) {
        if (unit.went_wrong()) {
            reported += visible(unit.details) + "\n";
        }
    }
    std::unordered_set<std::string_view> known;
    for (const std::string_view line : lines_of(reported)) {
        known.insert(gist_of(line));
    }
    std::string rest;
    for (const std::string_view line : lines_of(printed)) {
        if (!known.contains(gist_of(line))) {
            rest += line;
        }
    }
    return without_framework_frames(rest);
}

} // namespace usbox

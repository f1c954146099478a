#include "harness/build/javac_command.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"

#include <algorithm>
#include <set>

namespace usbox {
namespace {

using namespace std::chrono_literals;

constexpr auto class_path_options = name_list("-cp", "-classpath", "--class-path");
constexpr auto options_with_a_value =
    name_list("-sourcepath", "--source-path", "-encoding", "-source", "--source", "-target", "--target",
              "--release", "-Xmaxerrs", "-Xmaxwarns");

bool is_plain_option(std::string_view word) {
    static const Pattern plain(
        R"(\A(?:-proc:none|-g(?::[a-z,]+)?|-nowarn|-Werror|-deprecation|-parameters|--enable-preview)"
        R"(|-Xlint(?::[a-z,-]+)?|-Xdiags:[a-z]+|-implicit:[a-z]+)\z)");
    return plain.found_in(word);
}

bool is_harmless_jvm_option(std::string_view word) {
    static const Pattern tuning(R"(\A-J-XX:(?:\+UseSerialGC|TieredStopAtLevel=1|-UsePerfData)\z)");
    static const Pattern heap_mib(R"(\A-J-Xmx(\d{1,9})m\z)");
    if (const auto size = heap_mib.capture(word)) {
        return mebibytes(os::leading_number(*size)) >= warm_javac_heap + warm_javac_heap;
    }
    return tuning.found_in(word);
}

// Javac's launcher expands wildcards, and reads further arguments from @FILE.
bool is_taken_literally(std::string_view word) {
    return !word.empty() && !word.starts_with('@') && !word.starts_with('-') &&
           word.find('*') == std::string_view::npos;
}

bool is_in_working_folder(const std::filesystem::path& path) {
    return path.is_relative() && std::ranges::count(path, "..") == 0;
}

bool is_source(const std::string& word) {
    return word.ends_with(".java") && is_taken_literally(word) && is_in_working_folder(word);
}

// False unless `option` is one that takes a value, and may have this one.
bool take_option(const std::string& option, const std::string& value, JavacCommand& command) {
    const bool is_class_path = std::ranges::count(class_path_options, option) > 0;
    const bool is_own_destination = option == "-d" && is_in_working_folder(value);
    const bool is_known =
        is_class_path || is_own_destination || std::ranges::count(options_with_a_value, option) > 0;
    if (!is_known || !is_taken_literally(value)) {
        return false;
    }
    if (is_class_path) {
        command.class_path = value;
    }
    command.arguments.insert(command.arguments.end(), {option, value});
    return true;
}

// What FOLDER/*.java matches, in a shell's order. `folder` is empty, or ends in a slash.
std::set<std::string> sources_in(std::string_view folder, std::span<const Placement> files) {
    std::set<std::string> matches;
    for (const Placement& file : files) {
        std::string_view rest = file.name.native();
        if (!rest.starts_with(folder)) {
            continue;
        }
        rest.remove_prefix(folder.size());
        const std::string_view entry = os::take_field(rest, '/');
        if (entry.ends_with(".java") && !entry.starts_with('.')) {
            matches.insert(std::string(folder).append(entry));
        }
    }
    return matches;
}

template <typename Amount>
bool allows(const std::optional<Amount>& limit, Amount amount) {
    return !limit || *limit >= amount;
}

} // namespace

std::optional<JavacCommand> read_javac_command(std::span<const std::string> words) {
    if (words.empty() || std::filesystem::path(words.front()).filename() != "javac") {
        return std::nullopt;
    }
    JavacCommand command;
    bool has_source = false;
    for (std::size_t index = 1; index < words.size(); ++index) {
        const std::string& word = words[index];
        if (is_source(word)) {
            has_source = true;
            command.arguments.push_back(word);
        } else if (is_plain_option(word)) {
            command.arguments.push_back(word);
        } else if (index + 1 < words.size() && take_option(word, words[index + 1], command)) {
            ++index;
        } else if (!is_harmless_jvm_option(word)) {
            return std::nullopt;
        }
    }
    if (!has_source) {
        return std::nullopt;
    }
    return command;
}

std::vector<std::string> words_of_javac_script(std::string_view script, std::span<const Placement> files) {
    static const Pattern simple(R"(\Ajavac(?: +(?:[\w+=./,:-]+|(?:\w+/)*\*\.java))+ *\n?\z)");
    constexpr std::string_view wildcard = "*.java";
    if (!simple.found_in(script)) {
        return {};
    }
    std::vector<std::string> words;
    for (const std::string_view word : os::split(os::take_field(script, '\n'), ' ')) {
        std::set<std::string> matches;
        if (word.ends_with(wildcard)) {
            matches = sources_in(word.substr(0, word.size() - wildcard.size()), files);
        }
        if (!matches.empty()) {
            words.insert(words.end(), matches.begin(), matches.end());
        } else if (!word.empty()) {
            words.emplace_back(word);
        }
    }
    return words;
}

std::optional<Duration> time_for_warm_javac(const Limits& limits) {
    // A cold javac takes under a second to start, and is then up to about five times as slow as a warm one.
    constexpr Duration least_time = 10s;
    constexpr int margin = 8;
    constexpr Duration in_place_of_no_limit = 10min;
    const Duration time =
        std::min(limits.wall.value_or(in_place_of_no_limit), limits.cpu.value_or(in_place_of_no_limit));
    const bool has_room = allows(limits.memory, mebibytes(512)) && allows(limits.processes, Tasks{256}) &&
                          allows(limits.disk, mebibytes(128)) && allows(limits.stack, mebibytes(8)) &&
                          allows(limits.output, mebibytes(2)) && !limits.address_space;
    if (!has_room || time < least_time) {
        return std::nullopt;
    }
    return time / margin;
}

} // namespace usbox

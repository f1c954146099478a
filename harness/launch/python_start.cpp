#include "harness/launch/python_start.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/digits.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <array>

namespace usbox {
namespace {

using namespace std::string_view_literals;

// Slow to import, and the same in a fork as when they are fresh, or renewed by template/warm_start.py.
constexpr std::array preloadable{"argparse"sv,    "ast"sv,      "collections"sv, "copy"sv,    "csv"sv,
                                 "dataclasses"sv, "datetime"sv, "decimal"sv,     "enum"sv,    "fractions"sv,
                                 "functools"sv,   "json"sv,     "numpy"sv,       "pathlib"sv, "pytest"sv,
                                 "random"sv,      "re"sv,       "statistics"sv,  "string"sv,  "tokenize"sv,
                                 "typing"sv,      "unittest"sv};
// Quick to import, and of no effect on the import of another.
constexpr std::array slight{"__future__"sv, "abc"sv,  "array"sv,    "bisect"sv, "heapq"sv, "io"sv,
                            "itertools"sv,  "math"sv, "operator"sv, "os"sv,     "sys"sv,   "time"sv};

// These change how Python starts, but in the same way for a template, and without naming a file.
constexpr std::array plain_settings{"PYTHONHASHSEED"sv,   "PYTHONDONTWRITEBYTECODE"sv,
                                    "PYTHONUNBUFFERED"sv, "PYTHONIOENCODING"sv,
                                    "PYTHONUTF8"sv,       "PYTHONNOUSERSITE"sv};
constexpr std::string_view plain_options = "BEIOSbqsu";

constexpr std::string_view call_driver = "usbox_call.py";
// The first line of each of the presets' own tools.
constexpr std::string_view indifference_to_seed = "# Any hash seed will do.\n";
constexpr std::size_t head_size = 4096;

template <std::size_t Size>
bool is_among(std::string_view word, const std::array<std::string_view, Size>& words) {
    return std::ranges::find(words, word) != words.end();
}

// python3 or python3.N, by an absolute path.
bool is_python(std::string_view program) {
    const std::string_view name = program.substr(program.rfind('/') + 1);
    constexpr std::string_view stem = "python3";
    return program.starts_with('/') && name.starts_with(stem) &&
           name.find_first_not_of(".0123456789", stem.size()) == std::string_view::npos;
}

std::string_view value_of(const Command& command, std::string_view name) {
    for (std::string_view variable : command.environment) {
        if (os::take_field(variable, '=') == name) {
            return variable;
        }
    }
    return {};
}

bool has_plain_environment(const Command& command) {
    return std::ranges::all_of(command.environment, [](std::string_view variable) {
        const std::string_view name = os::take_field(variable, '=');
        const bool may_name_a_file = name.starts_with("PYTHON") || name.starts_with("_PYTHON") ||
                                     name.starts_with("__PYVENV") || name.starts_with("LD_") ||
                                     name == "LOCPATH" || name == "GCONV_PATH";
        return !may_name_a_file || is_among(name, plain_settings);
    });
}

bool is_plain_option(std::string_view word) {
    return word.size() > 1 && word.starts_with('-') &&
           word.find_first_not_of(plain_options, 1) == std::string_view::npos;
}

// Forks share their template's seed, where cold starts would each draw their own.
bool has_fixed_hash_seed(const Command& command, std::string_view options) {
    const std::string_view seed = value_of(command, "PYTHONHASHSEED");
    const bool ignores_environment = options.find_first_of("EI") != std::string_view::npos;
    return !ignores_environment && is_digits(seed);
}

std::set<std::string> imports_of_script(const Command& command, const std::string& script,
                                        const ReadHead& read_head) {
    if (script != call_driver) {
        return opening_imports(read_head(script));
    }
    // The driver loads the first source before all else. It would search that one's folder for modules too.
    std::string_view sources = value_of(command, "USBOX_SOURCES");
    const std::string first(os::take_field(sources, '\n'));
    std::set<std::string> imports;
    if (first.find('/') == std::string::npos) {
        imports = opening_imports(read_head(first));
    }
    imports.emplace("usbox_call");
    return imports;
}

// Removes blank lines, comments and docstrings from the start of `source`.
void skip_prose(std::string_view& source) {
    while (!source.empty()) {
        const std::string_view quotes = source.substr(0, 3);
        if (quotes == R"(""")" || quotes == "'''") {
            const std::size_t end = source.find(quotes, quotes.size());
            source = end == std::string_view::npos ? std::string_view() : source.substr(end + quotes.size());
            continue;
        }
        std::string_view rest = source;
        const std::string_view line = trim(os::take_field(rest, '\n'));
        if (!line.empty() && !line.starts_with('#')) {
            return;
        }
        source = rest;
    }
}

// The top-level names that a line imports. Empty unless it is one import statement.
std::vector<std::string_view> imported_by(std::string_view line) {
    line = os::take_field(line, '#');
    const std::string_view keyword = os::take_field(line, ' ');
    std::vector<std::string_view> names;
    if (line.find(';') != std::string_view::npos) {
        return names;
    }
    if (keyword == "import") {
        names = os::split(line, ',');
    } else if (keyword == "from") {
        names = {line};
    }
    for (std::string_view& name : names) {
        name = trim(name);
        name = name.substr(0, name.find_first_of(". \t"));
    }
    return names;
}

} // namespace

std::set<std::string> opening_imports(std::string_view source) {
    if (source.starts_with(byte_order_mark)) {
        source.remove_prefix(byte_order_mark.size());
    }
    // The last line may have been cut short.
    source = source.substr(0, source.rfind('\n') + 1);
    std::set<std::string> imports;
    while (true) {
        skip_prose(source);
        const std::vector<std::string_view> names = imported_by(os::take_field(source, '\n'));
        if (names.empty()) {
            return imports;
        }
        for (const std::string_view name : names) {
            if (is_among(name, preloadable)) {
                imports.emplace(name);
            } else if (!is_among(name, slight)) {
                return imports;
            }
        }
    }
}

std::optional<WarmStart> python_start_of(const Command& command, const ReadHead& read_head) {
    if (!is_python(command.program) || !has_plain_environment(command)) {
        return std::nullopt;
    }
    const std::vector<std::string>& words = command.arguments;
    const auto options_end = std::find_if_not(words.begin() + 1, words.end(), is_plain_option);
    const std::span<const std::string> rest(options_end, words.end());
    if (rest.empty()) {
        return std::nullopt;
    }
    std::string options;
    for (const std::string& word : std::span(words.begin() + 1, options_end)) {
        options += word;
    }
    WarmStart start{.interpreter = {words.begin(), options_end}};

    const bool is_a_tool = options == "-IS" && rest.front() == "-c" && rest.size() > 1 &&
                           rest[1].starts_with(indifference_to_seed);
    if (is_a_tool) {
        start.imports = opening_imports(rest[1]);
        return start;
    }
    if (!has_fixed_hash_seed(command, options)) {
        return std::nullopt;
    }
    if (rest.front() == "-m" && rest.size() > 1) {
        start.imports = {"runpy"};
        if (rest[1] == "pytest" || rest[1] == "unittest") {
            start.imports.insert(rest[1]);
        }
        return start;
    }
    if (rest.front().starts_with('-') || !rest.front().ends_with(".py")) {
        return std::nullopt;
    }
    start.imports = imports_of_script(command, rest.front(), read_head);
    return start;
}

std::shared_ptr<const WarmStart> python_start_of(const Command& command, std::span<const Placement> files) {
    const auto read_head = [&](const std::string& name) {
        const auto file =
            std::ranges::find(files, std::filesystem::path(name).lexically_normal(), &Placement::name);
        if (file == files.end() || file->kind != Placement::Kind::copy) {
            return std::string();
        }
        return os::read_all(os::open(file->source, O_RDONLY | O_NONBLOCK), head_size);
    };
    std::optional<WarmStart> start = python_start_of(command, read_head);
    return start ? std::make_shared<const WarmStart>(std::move(*start)) : nullptr;
}

} // namespace usbox

#include "harness/intake/file_names.hpp"

#include "harness/intake/tree.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

// A suffix can part these from the .tar before them.
constexpr auto compressed_extensions = name_list(".gz", ".xz", ".bz2", ".zst");

template <typename Predicate>
bool any_pattern(const Suite& suite, Predicate holds) {
    return std::ranges::any_of(suite.programs, [&](const Program& program) {
        const Wanted& wanted = program.wanted;
        return std::ranges::any_of(wanted.required, holds) || std::ranges::any_of(wanted.optional, holds) ||
               std::ranges::any_of(wanted.one_of, holds);
    });
}

// main.c.txt has the extension .c too.
bool has_extension(std::string_view lower_name, std::string_view extension) {
    const std::string lower = ascii_lower(extension);
    return !lower.empty() &&
           (lower_name.ends_with(lower) || lower_name.find(lower + ".") != std::string::npos);
}

// Whether some root folder would let a pattern take the path, as a file or as part of a folder.
bool could_take(std::string_view pattern, std::string_view path) {
    const std::string_view last = name_of_file(pattern);
    if (!is_glob(last)) {
        return ("/" + ascii_lower(path)).find("/" + ascii_lower(last) + "/") != std::string::npos;
    }
    const bool takes_any_name = last.find_first_not_of('*') == std::string_view::npos;
    if (takes_any_name && !folder_of(pattern).empty()) {
        return glob_matches("**/" + std::string(pattern), path);
    }
    return glob_matches(last, name_of_file(path));
}

} // namespace

std::string_view name_of_file(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view folder_of(std::string_view path) {
    return path.substr(0, path.rfind('/') + 1);
}

std::string extension_of(std::string_view path) {
    const std::string_view name = name_of_file(path);
    const std::size_t dot = name.rfind('.');
    return dot == 0 || dot == std::string_view::npos ? "" : ascii_lower(name.substr(dot));
}

std::optional<std::string> without_suffix(std::string_view name) {
    const std::string extension = extension_of(name);
    const std::string_view stem = name.substr(0, name.size() - extension.size());
    const std::string inner_extension = extension_of(stem);
    if (!inner_extension.empty() && (extension == ".txt" || extension == inner_extension)) {
        return std::string(stem);
    }
    if (name.find_first_of("-( ") == std::string_view::npos) {
        return std::nullopt;
    }
    static const BytePattern suffixed(
        R"((?P<stem>.+?)(?:-\d{1,2}|-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})"
        R"(|[ _]?\(\d+\)|(?i: - copy| copy(?: \d+)?))(?P<extension>\.[^.]*)?)");
    const auto groups = suffixed.match(name);
    if (!groups) {
        return std::nullopt;
    }
    return groups->at("stem") + groups->at("extension");
}

bool is_spelling_of(std::string_view name, std::string_view wanted) {
    const std::string goal = ascii_lower(wanted);
    std::optional<std::string> spelling = ascii_lower(name);
    while (spelling && spelling != goal && spelling->starts_with(stem_of(goal))) {
        spelling = without_suffix(*spelling);
    }
    return spelling == goal;
}

std::vector<std::string> all_patterns(const Wanted& wanted) {
    std::vector<std::string> patterns = wanted.required;
    patterns.insert(patterns.end(), wanted.optional.begin(), wanted.optional.end());
    patterns.insert(patterns.end(), wanted.one_of.begin(), wanted.one_of.end());
    return patterns;
}

bool is_wanted(const Suite& suite, std::string_view name) {
    return any_pattern(suite, [&](const std::string& pattern) {
        const std::string_view last = name_of_file(pattern);
        if (!is_glob(last)) {
            return is_spelling_of(name, last);
        }
        return !extension_of(last).empty() && extension_of(last) == extension_of(name);
    });
}

bool could_be_work(const Suite& suite, std::string_view path) {
    const std::string name = ascii_lower(name_of_file(path));
    const std::string extension = extension_of(name);
    if (any_language_lists(suite.languages, &Language::products, extension)) {
        return false;
    }
    const auto has = [&](std::string_view other) { return has_extension(name, other); };
    const auto is_its_language = [&](const Language& language) {
        return std::ranges::any_of(language.extensions, has) || std::ranges::any_of(language.headers, has) ||
               std::ranges::any_of(language.libraries, has);
    };
    const auto resembles = [&](const std::string& pattern) {
        return has(extension_of(pattern)) || stem_of(name) == ascii_lower(stem_of(name_of_file(pattern)));
    };
    return any_pattern(suite, resembles) || is_archive_name(name) ||
           std::ranges::count(compressed_extensions, extension) > 0 ||
           std::ranges::any_of(suite.languages, is_its_language);
}

bool may_be_archive(std::string_view path) {
    const std::string extension = extension_of(path);
    return extension.empty() || is_archive_name(path) ||
           std::ranges::count(compressed_extensions, extension) > 0;
}

bool may_be_needed(const Suite& suite, std::string_view path) {
    if (!litter_in(path, suite.languages).empty()) {
        return false;
    }
    // Staff may rule that a text file is a source.
    const bool is_text = extension_of(path) == ".txt";
    const bool is_companion = any_language_lists(suite.languages, &Language::companions, name_of_file(path));
    return is_text || is_companion || may_be_archive(path) || could_be_work(suite, path) ||
           is_wanted(suite, name_of_file(path)) ||
           any_pattern(suite, [&](const std::string& pattern) { return could_take(pattern, path); });
}

} // namespace usbox

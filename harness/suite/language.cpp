#include "harness/suite/language.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {

bool Language::is_only_named() const {
    return !build && !run && environment.empty() && mounts.empty() && time_multiplier == 1;
}

bool Language::follows_imports() const {
    return (build && build->uses(Slot::main)) || (run && run->uses(Slot::main));
}

bool Language::can_import(const Language& other) const {
    return name == other.name || std::ranges::count(imports_from, other.name) > 0;
}

bool Language::has_source(const std::filesystem::path& file) const {
    return std::ranges::count(extensions, file.extension().native()) > 0;
}

bool Language::is_main_name(const std::filesystem::path& file) const {
    const std::string stem = ascii_lower(file.stem().native());
    return stem == "main" || std::ranges::count(main_names, stem) > 0;
}

bool any_language_lists(std::span<const Language> languages, std::vector<std::string> Language::* list,
                        std::string_view word) {
    return std::ranges::any_of(
        languages, [&](const Language& language) { return std::ranges::count(language.*list, word) > 0; });
}

std::vector<LastWords> last_words_of(std::span<const Language> languages) {
    std::vector<LastWords> all;
    for (const Language& language : languages) {
        all.insert(all.end(), language.last_words.begin(), language.last_words.end());
    }
    return all;
}

} // namespace usbox

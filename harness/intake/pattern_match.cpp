#include "harness/intake/pattern_match.hpp"

#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

using Role = WantedPattern::Role;

// The folders of a glob before its first wildcard.
std::string_view fixed_folder_of(std::string_view glob) {
    return folder_of(glob.substr(0, glob.find_first_of("*?[")));
}

// `name`, with the glob's own letter case where that spells out a folder or the extension.
std::string in_case_of(std::string_view glob, std::string name) {
    const std::string_view folder = fixed_folder_of(glob);
    name.replace(0, folder.size(), folder);
    if (const std::size_t size = extension_of(glob).size(); extension_of(name) == extension_of(glob)) {
        name.replace(name.size() - size, size, glob.substr(glob.size() - size));
    }
    return name;
}

class PatternMatcher {
public:
    PatternMatcher(const WorkFiles& work, const ProgramNeeds& needs, std::string_view student_id,
                   std::string root)
        : work_(work), needs_(needs), student_id_(student_id), match_{.root = std::move(root)} {}

    // `choice` counts among those of `one_of` that are there.
    PatternMatch match(std::span<const WantedPattern> patterns, std::size_t choice) && {
        for (const WantedPattern& pattern : patterns) {
            const NamedFiles found = pattern.glob.empty() ? find_name(pattern) : find_glob(pattern);
            if (found.empty() && pattern.role == Role::required) {
                match_.missing.push_back(pattern.text);
            }
            if (!found.empty() && pattern.role == Role::one_of) {
                ++match_.choices;
            }
            if (pattern.role != Role::one_of || match_.choices == choice + 1) {
                take(found, pattern);
            }
        }
        if (const auto& one_of = needs_.program().wanted.one_of; !one_of.empty() && match_.choices == 0) {
            match_.missing.push_back(fmt::format("{}", fmt::join(one_of, " or ")));
        }
        return std::move(match_);
    }

private:
    void take(const NamedFiles& found, const WantedPattern& pattern) {
        for (const auto& [name, file] : found) {
            if (needs_.is_replaced(name)) {
                match_.replaced.push_back(file);
            } else if (pattern.glob.empty()) {
                match_.files.emplace(name, file);
                match_.named.insert(file);
            } else if (!match_.named.contains(file)) {
                match_.files.emplace(name, file);
            }
        }
    }

    // A download with one file for each student names it after the student.
    [[nodiscard]] bool is_lone_file_for(const WorkFile& file, const std::string& wanted) const {
        return work_.all().size() == 1 && match_.files.empty() && !file.source.empty() &&
               visible_line(stem_of(file.path)) == student_id_ &&
               extension_of(file.path) == extension_of(wanted);
    }

    [[nodiscard]] NamedFiles find_name(const WantedPattern& pattern) const {
        const std::string& wanted = pattern.text;
        const std::string place = ascii_lower(match_.root) + ascii_lower(folder_of(wanted));
        const auto is_in_place = [&](const WorkFile* file) {
            return ascii_lower(folder_of(file->path)) == place;
        };
        std::vector<const WorkFile*> candidates;
        for (const WorkFile& file : work_.all()) {
            const bool is_optional = pattern.role == Role::optional;
            const bool fits =
                could_be_named(file, wanted, needs_) || (!is_optional && is_lone_file_for(file, wanted));
            if (fits && (is_in_place(&file) || may_be_moved(file, pattern))) {
                candidates.push_back(&file);
            }
        }
        if (candidates.empty()) {
            return {};
        }
        const auto likelihood = [&](const WorkFile* file) {
            return std::tuple(file->is_ruled, is_in_place(file), !is_set_aside(file->path),
                              name_of_file(file->path) == name_of_file(wanted),
                              -std::ranges::count(file->path, '/'));
        };
        // Of equals, the one with the highest suffix was uploaded last.
        return {{wanted, std::ranges::max(candidates, [&](const WorkFile* left, const WorkFile* right) {
                     if (likelihood(left) != likelihood(right)) {
                         return likelihood(left) < likelihood(right);
                     }
                     return natural_less(left->path, right->path);
                 })}};
    }

    [[nodiscard]] bool may_be_moved(const WorkFile& file, const WantedPattern& pattern) const {
        const auto is_its_place = [&](const std::string& other) { return file.path == match_.root + other; };
        const bool is_spare = pattern.role == Role::optional && is_set_aside(file.path) && !file.is_ruled;
        return !is_spare && !match_.named.contains(&file) &&
               std::ranges::none_of(all_patterns(needs_.program().wanted), is_its_place);
    }

    NamedFiles find_glob(const WantedPattern& pattern) {
        NamedFiles found = find_beneath(match_.root, pattern.glob);
        const std::string last(name_of_file(pattern.glob));
        if (!found.empty() || pattern.role != Role::required || extension_of(last).empty()) {
            return found;
        }
        // An upload may have lost its folders, or have others than the suite's, such as include/ for *.h.
        const std::array anywhere{WantedPattern{.text = last, .glob = last}};
        for (const auto& [name, file] : find_beneath(likely_roots(work_, needs_, anywhere).front(), last)) {
            if (!match_.named.contains(file)) {
                found.emplace(std::string(fixed_folder_of(pattern.glob)) + name, file);
            }
        }
        return found.empty() ? find_saved_as_text(pattern.glob) : found;
    }

    // Editors and upload forms turn main.c into main.c.txt.
    [[nodiscard]] NamedFiles find_saved_as_text(std::string_view glob) const {
        NamedFiles found;
        for (const WorkFile& file : work_.all()) {
            const bool is_text = extension_of(file.path) == ".txt" && !file.source.empty();
            if (is_text && !match_.named.contains(&file) &&
                glob_matches(name_of_file(glob), bare_name(file.path))) {
                found.emplace(in_case_of(glob, std::string(fixed_folder_of(glob)) + bare_name(file.path)),
                              &file);
            }
        }
        return found;
    }

    NamedFiles find_beneath(const std::string& root, const std::string& glob) {
        NamedFiles found;
        for (const WorkFile& file : work_.all()) {
            if (file.source.empty() || file.is_online_entry || !file.path.starts_with(root)) {
                continue;
            }
            const std::string name = file.path.substr(root.size());
            if (!glob_matches(glob, name)) {
                continue;
            }
            if (is_prebuilt(file, glob)) {
                match_.prebuilt.push_back(&file);
            } else {
                found.emplace(in_case_of(glob, name), &file);
            }
        }
        return found;
    }

    // With one of these in place, make might take the program for built.
    [[nodiscard]] bool is_prebuilt(const WorkFile& file, std::string_view glob) const {
        const std::string extension = extension_of(file.path);
        if (file.is_ruled || (!extension.empty() && extension == extension_of(glob))) {
            return false;
        }
        const os::Contents& contents = work_.contents(file);
        const std::string_view bytes = contents.bytes();
        const bool is_machine_code = bytes.starts_with("\177ELF") || bytes.starts_with("\xcf\xfa\xed\xfe");
        if (is_machine_code || any_language_lists(work_.suite().languages, &Language::products, extension)) {
            return true;
        }
        const std::string_view name = name_of_file(file.path);
        const Program& program = needs_.program();
        const bool is_built = program.build || !program.run;
        if (!extension.empty() || !is_built || needs_.is_in_reference(name)) {
            return false;
        }
        const bool has_run = program.run && !program.run->words.empty();
        const std::string target = has_run ? program.run->words.front().fill() : "main";
        return name == name_of_file(target) || bytes.starts_with("#!");
    }

    const WorkFiles& work_;
    const ProgramNeeds& needs_;
    std::string_view student_id_;
    PatternMatch match_;
};

} // namespace

std::vector<PatternMatch> match_patterns(const WorkFiles& work, const ProgramNeeds& needs,
                                         std::string_view student_id) {
    const std::vector<WantedPattern> patterns = patterns_for(work, needs);
    std::vector<PatternMatch> matches;
    std::optional<PatternMatch> incomplete;
    for (const std::string& root : likely_roots(work, needs, patterns)) {
        std::size_t choices = 1;
        for (std::size_t choice = 0; choice < choices; ++choice) {
            PatternMatch match = PatternMatcher(work, needs, student_id, root).match(patterns, choice);
            choices = match.choices;
            if (match.missing.empty()) {
                matches.push_back(std::move(match));
            } else if (!incomplete) {
                incomplete = std::move(match);
            }
        }
    }
    if (matches.empty() && incomplete) {
        matches.push_back(std::move(*incomplete));
    }
    return matches;
}

} // namespace usbox

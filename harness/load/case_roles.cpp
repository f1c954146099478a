#include "harness/load/case_roles.hpp"

#include "harness/model/names.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <filesystem>

namespace usbox {
namespace {

constexpr std::string_view expected = "expected";

std::string letters_of(std::string_view text) {
    std::string letters = ascii_lower(text);
    std::erase_if(letters, [](char character) { return character < 'a' || character > 'z'; });
    return letters;
}

CaseRole role_of_word(std::string_view word) {
    const auto is_one_of = [&](const auto& words) { return std::ranges::count(words, word) > 0; };
    if (is_one_of(name_list("in", "input", "stdin"))) {
        return CaseRole::input;
    }
    if (is_one_of(name_list("ans", "answer", "expected", "expect", "golden"))) {
        return CaseRole::answer;
    }
    if (is_one_of(name_list("out", "output", "stdout"))) {
        return CaseRole::output;
    }
    if (is_one_of(name_list("err", "stderr"))) {
        return CaseRole::errors;
    }
    if (is_one_of(name_list("rc", "exit", "exitcode", "returncode"))) {
        return CaseRole::exit_code;
    }
    return CaseRole::data;
}

// For a name that has the word "expected" in it, by what is left without that.
CaseRole role_of_expected(CaseRole rest) {
    switch (rest) {
    case CaseRole::answer:
    case CaseRole::output:
        return CaseRole::answer;
    case CaseRole::errors:
    case CaseRole::exit_code:
        return rest;
    default:
        return CaseRole::other_expected;
    }
}

} // namespace

CaseRole role_in_case(std::string_view name) {
    const std::filesystem::path path = name;
    std::string stem = letters_of(path.stem().native());
    const CaseRole by_extension = role_of_word(letters_of(path.extension().native()));
    const bool stem_says_expected =
        stem.starts_with(expected) || (stem.ends_with(expected) && !stem.ends_with("unexpected"));
    if (stem_says_expected && by_extension != CaseRole::data) {
        return role_of_expected(by_extension);
    }
    if (stem_says_expected && stem != expected) {
        stem.erase(stem.find(expected), expected.size());
        return role_of_expected(role_of_word(stem));
    }
    const CaseRole by_stem = role_of_word(stem);
    // As in `stderr.expected`.
    const bool stem_names_the_stream = by_stem == CaseRole::errors || by_stem == CaseRole::exit_code;
    if (by_extension == CaseRole::data || stem_names_the_stream) {
        return by_stem;
    }
    return by_extension;
}

bool gives_answer_away(CaseRole role) {
    return role != CaseRole::data && role != CaseRole::input;
}

std::vector<std::string> names_with_role(std::span<const std::string> names, CaseRole role) {
    std::vector<std::string> found;
    for (const std::string& name : names) {
        if (role_in_case(name) == role) {
            found.push_back(name);
        }
    }
    return found;
}

} // namespace usbox

#include "harness/course/identity.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

namespace usbox {
namespace {

bool is_ascii(char byte) {
    return static_cast<unsigned char>(byte) < 0x80;
}

// In lower case, and with one spelling for each letter.
std::string folded(std::string_view text, int more_options = 0) {
    if (std::ranges::all_of(text, is_ascii)) {
        return ascii_lower(text);
    }
    const auto options = static_cast<utf8proc_option_t>( // NOLINT(*EnumCastOutOfRange): they are flags
        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | more_options);
    const std::vector<utf8proc_uint8_t> bytes(text.begin(), text.end());
    utf8proc_uint8_t* mapped = nullptr;
    const utf8proc_ssize_t size = ::utf8proc_map(bytes.data(), std::ssize(bytes), &mapped, options);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    if (size < 0) {
        return ascii_lower(text);
    }
    return {mapped, mapped + size};
}

// Unicode does not take these letters apart into a plain one and an accent. `text` is in lower case.
std::string with_plain_letters(std::string_view text) {
    using Spelling = std::pair<std::string_view, std::string_view>;
    static constexpr auto spellings = std::to_array<Spelling>({{"ø", "o"},
                                                               {"ł", "l"},
                                                               {"đ", "d"},
                                                               {"ð", "d"},
                                                               {"ħ", "h"},
                                                               {"ŧ", "t"},
                                                               {"ı", "i"},
                                                               {"æ", "ae"},
                                                               {"œ", "oe"},
                                                               {"þ", "th"}});
    std::string plain;
    while (!text.empty()) {
        Spelling next{text.substr(0, 1), text.substr(0, 1)};
        for (const Spelling& spelling : spellings) {
            if (text.starts_with(spelling.first)) {
                next = spelling;
            }
        }
        plain += next.second;
        text.remove_prefix(next.first.size());
    }
    return plain;
}

std::vector<std::string> words_of(std::string_view name) {
    std::string text = with_plain_letters(folded(name, UTF8PROC_STRIPMARK | UTF8PROC_LUMP));
    std::erase(text, '\'');
    for (char& byte : text) {
        if (is_ascii(byte) && std::isalnum(byte) == 0) {
            byte = ' ';
        }
    }
    std::vector<std::string> words;
    for (const std::string_view word : os::split(text, ' ')) {
        words.emplace_back(word);
    }
    return words;
}

// An initial says little, and a word in another script may be any word in this one.
std::vector<std::string> comparable_words(std::string_view name) {
    std::vector<std::string> words = words_of(name);
    std::erase_if(words, [](const std::string& word) {
        return word.size() < 2 || !std::ranges::all_of(word, is_ascii);
    });
    return words;
}

} // namespace

std::string id_key(std::string_view id) {
    if (id.starts_with('#')) {
        id.remove_prefix(1);
    }
    const std::size_t digits = std::min(id.find_first_not_of("0123456789"), id.size());
    const std::string_view rest = id.substr(digits);
    const bool is_whole_number = digits > 0 && (rest.empty() || rest == ".0" || rest == ".00");
    if (is_whole_number) {
        id.remove_suffix(rest.size());
        id.remove_prefix(std::min(id.find_first_not_of('0'), id.size() - 1));
    }
    return folded(id);
}

std::string group_key(std::string_view name) {
    if (name.size() > 1 && name.ends_with('.')) {
        name.remove_suffix(1);
    }
    std::string key = id_key(name);
    std::erase(key, ' ');
    return key;
}

std::string name_key(std::string_view name) {
    std::vector<std::string> words = words_of(name);
    std::ranges::sort(words);
    return fmt::format("{}", fmt::join(words, " "));
}

std::string letters_key(std::string_view name) {
    std::string letters = name_key(name);
    std::erase(letters, ' ');
    std::ranges::sort(letters);
    return letters;
}

bool could_be_one_person(std::string_view left, std::string_view right) {
    if (is_garbled(left) || is_garbled(right)) {
        return true;
    }
    const std::vector<std::string> left_words = comparable_words(left);
    const std::vector<std::string> right_words = comparable_words(right);
    if (left_words.empty() || right_words.empty()) {
        return true;
    }
    const auto are_alike = [](const std::string& one, const std::string& other) {
        return one.starts_with(other) || other.starts_with(one);
    };
    return std::ranges::find_first_of(left_words, right_words, are_alike) != left_words.end();
}

bool could_be_run_together(std::string_view run_together, std::string_view name) {
    const std::string letters = name_key(run_together);
    const auto is_within = [&](const std::string& word) { return letters.find(word) != std::string::npos; };
    return could_be_one_person(run_together, name) || std::ranges::any_of(comparable_words(name), is_within);
}

bool is_garbled(std::string_view text) {
    return text.find_first_of("\\?") != std::string_view::npos;
}

std::string team_key(std::string_view name) {
    constexpr std::string_view left_out = " _&<>\"`|':\\/";
    std::string key = folded(name);
    std::erase_if(key, [&](char byte) { return left_out.find(byte) != std::string_view::npos; });
    return key;
}

} // namespace usbox

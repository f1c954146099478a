#include "harness/build/secret_words.hpp"

#include <cctype>

namespace usbox {
namespace {

constexpr std::string_view compilers_words =
    "a after aka an and any are argument arguments array as assertion assignment at auto be because been "
    "before "
    "bool boolean but by call called can candidate cannot cast char class const constructor conversion "
    "convert "
    "converted declaration declared defined definition did different directory do does double end enum error "
    "expansion expected expression failed few field file find first float fn for found from function has "
    "have "
    "here i32 i64 identifier if implicit in include incompatible incomplete initialization input int integer "
    "invalid is it long macro main make makes many match matching mean member method missing must name named "
    "no "
    "not of on one only operand operands operator or parameter passing pointer previous private public "
    "reference "
    "required return scope short signed size size_t static std str string String struct such symbol template "
    "that the this to token too type types undeclared undefined unknown unsigned unused use used usize value "
    "variable vector void was which with without you";

// Compilers put names between these, in UTF-8.
bool starts_with_quote(std::string_view text) {
    return text.starts_with("‘") || text.starts_with("’");
}

bool starts_with_letter(std::string_view text) {
    const auto byte = static_cast<unsigned char>(text.front());
    return std::isalnum(byte) != 0 || byte == '_' || (byte >= 0x80 && !starts_with_quote(text));
}

// Removes the first word and returns it. Empty if there is none.
std::string_view take_word(std::string_view& text) {
    constexpr std::size_t quote_size = 3;
    while (!text.empty() && !starts_with_letter(text)) {
        text.remove_prefix(starts_with_quote(text) ? quote_size : 1);
    }
    const std::string_view start = text;
    while (!text.empty() && starts_with_letter(text)) {
        text.remove_prefix(1);
    }
    return start.substr(0, start.size() - text.size());
}

bool is_number(std::string_view word) {
    return !word.empty() && std::isdigit(static_cast<unsigned char>(word.front())) != 0;
}

// As in "argument 2" or "have 3".
bool is_a_count(std::string_view word, std::string_view before) {
    return word.size() == 1 && is_number(word) && before.size() > 1 && before.ends_with(' ') &&
           std::isalpha(static_cast<unsigned char>(before[before.size() - 2])) != 0;
}

} // namespace

SecretWords::SecretWords(std::span<const BuildFile> files) {
    for (const BuildFile& file : files) {
        for (std::string_view text = file.text; file.is_secret && !text.empty();) {
            words_.insert(take_word(text));
        }
    }
    reveal(compilers_words);
    for (const BuildFile& file : files) {
        reveal(file.name);
        if (!file.is_secret) {
            reveal(file.text);
        }
    }
}

void SecretWords::reveal(std::string_view name) {
    while (!name.empty()) {
        // Numbers stay secret, since a file could list them all to see which come through.
        if (const std::string_view word = take_word(name); !is_number(word)) {
            words_.erase(word);
        }
    }
}

std::string SecretWords::masked(std::string_view message) const {
    std::string shown;
    while (!message.empty()) {
        const std::string_view rest = message;
        const std::string_view word = take_word(message);
        shown += rest.substr(0, rest.size() - message.size() - word.size());
        const bool is_secret = !word.empty() && words_.contains(word) && !is_a_count(word, shown);
        shown += is_secret ? "..." : word;
    }
    return shown;
}

} // namespace usbox

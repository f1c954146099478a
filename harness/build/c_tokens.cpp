#include "harness/build/c_tokens.hpp"

#include <algorithm>
#include <cctype>

namespace usbox {
namespace {

bool is_in_a_name(unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte > 0x7f;
}

// Up to and including `end`, or all of it.
std::size_t length_through(std::string_view code, std::string_view end, std::size_t from) {
    const std::size_t place = code.find(end, from);
    return place == std::string_view::npos ? code.size() : place + end.size();
}

// Of a literal or a directive, which `end` or the end of its line closes.
std::size_t escaped_length(std::string_view code, char end) {
    std::size_t place = 1;
    while (place < code.size() && code[place] != end && code[place] != '\n') {
        if (end == '\n' && code.substr(place).starts_with("/*")) {
            return place;
        }
        if (code.substr(place).starts_with("\\\r\n")) {
            place += 2;
        } else if (code[place] == '\\') {
            ++place;
        }
        ++place;
    }
    return std::min(place + 1, code.size());
}

std::size_t word_length(std::string_view code) {
    const bool is_number = !is_name_token(code);
    const auto is_in_it = [&](char byte) {
        return is_in_a_name(static_cast<unsigned char>(byte)) || (is_number && byte == '\'');
    };
    return static_cast<std::size_t>(std::ranges::find_if_not(code, is_in_it) - code.begin());
}

std::size_t token_length(std::string_view code) {
    if (code.starts_with("//")) {
        return length_through(code, "\n", 2);
    }
    if (code.starts_with("/*")) {
        return length_through(code, "*/", 2);
    }
    if (code.starts_with("R\"(")) {
        return length_through(code, ")\"", 3);
    }
    if (code.starts_with("::") || code.starts_with("->")) {
        return 2;
    }
    if (code.front() == '"' || code.front() == '\'') {
        return escaped_length(code, code.front());
    }
    if (code.front() == '#') {
        return escaped_length(code, '\n');
    }
    return std::max<std::size_t>(word_length(code), 1);
}

} // namespace

std::vector<std::string_view> c_tokens(std::string_view code) {
    std::vector<std::string_view> tokens;
    while (!code.empty()) {
        const std::string_view token = code.substr(0, token_length(code));
        code.remove_prefix(token.size());
        const bool is_comment = token.starts_with("//") || token.starts_with("/*");
        if (!is_comment && std::isspace(static_cast<unsigned char>(token.front())) == 0) {
            tokens.push_back(token);
        }
    }
    return tokens;
}

bool is_name_token(std::string_view token) {
    if (token.empty()) {
        return false;
    }
    const auto first = static_cast<unsigned char>(token.front());
    return is_in_a_name(first) && std::isdigit(first) == 0;
}

} // namespace usbox

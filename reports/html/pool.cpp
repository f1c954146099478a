#include "reports/html/pool.hpp"

#include "harness/text/strings.hpp"

namespace usbox::html {
namespace {

// Two quotes and a comma.
constexpr std::size_t punctuation_size = 3;

// Empty for a character that stands for itself. With no < in it, a text cannot end its script element.
std::string_view escape_for(char character) {
    switch (character) {
    case '"':
        return R"(\")";
    case '\\':
        return R"(\\)";
    case '\n':
        return R"(\n)";
    case '\t':
        return R"(\t)";
    case '<':
        return R"(\u003c)";
    default:
        // Visible text has no other control character, but one would spoil the whole page.
        return static_cast<unsigned char>(character) < ' ' ? R"(\ufffd)" : "";
    }
}

std::size_t stored_size(char character) {
    const std::string_view escape = escape_for(character);
    return escape.empty() ? 1 : escape.size();
}

std::string json_string(std::string_view text) {
    std::string json;
    json.reserve(text.size() + punctuation_size);
    json += '"';
    for (const char character : text) {
        if (const std::string_view escape = escape_for(character); !escape.empty()) {
            json += escape;
        } else {
            json += character;
        }
    }
    json += '"';
    return json;
}

} // namespace

Pool::Number Pool::add_text(std::string_view text, Budget& budget) {
    return text.empty() ? empty : add_record(json_string(text), budget);
}

Pool::Number Pool::add_optional(const std::optional<std::string>& text, Budget& budget) {
    return text ? add_text(*text, budget) : nothing;
}

Pool::Number Pool::add_record(std::string json, Budget& budget) {
    if (const auto known = numbers_.find(json); known != numbers_.end()) {
        return known->second;
    }
    const std::size_t size = json.size() + 1;
    if (size > budget.bytes) {
        budget.fell_short = true;
        return left_out;
    }
    budget.bytes -= size;
    const Number number = append(json);
    numbers_.emplace(std::move(json), number);
    return number;
}

Pool::Number Pool::add_name(std::string_view text) {
    Budget unlimited;
    return add_text(text, unlimited);
}

Pool::Number Pool::append_name(std::string_view text) {
    return append(json_string(text));
}

Pool::Number Pool::append(std::string_view json) {
    json_.append(",").append(json);
    return ++last_;
}

std::size_t stored_size(std::string_view text) {
    std::size_t size = punctuation_size;
    for (const char character : text) {
        size += stored_size(character);
    }
    return size;
}

std::string_view start_within(std::string_view text, std::size_t size) {
    std::size_t taken = punctuation_size;
    for (std::size_t end = 0; end < text.size(); ++end) {
        taken += stored_size(text[end]);
        if (taken > size) {
            return text.substr(0, character_start(text, end));
        }
    }
    return text;
}

} // namespace usbox::html

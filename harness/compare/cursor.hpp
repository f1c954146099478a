#pragma once

#include "harness/compare/block.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <optional>

namespace usbox {

using Piece = std::optional<std::string_view>; // A line or a token. Empty at the end of a text.

constexpr bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

inline std::size_t past_spaces(std::string_view text, std::size_t at) {
    while (at < text.size() && is_space(text[at])) {
        ++at;
    }
    return at;
}

inline std::string_view without_trailing_space(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

inline std::size_t common_prefix(std::string_view left, std::string_view right, bool ignore_case) {
    constexpr std::size_t block = 256;
    const std::size_t size = std::min(left.size(), right.size());
    std::size_t at = 0;
    while (at + block <= size && left.substr(at, block) == right.substr(at, block)) {
        at += block;
    }
    while (at < size &&
           (left[at] == right[at] || (ignore_case && ascii_lower(left[at]) == ascii_lower(right[at])))) {
        ++at;
    }
    return at;
}

inline std::size_t common_suffix(std::string_view left, std::string_view right) {
    std::size_t size = 0;
    while (size < std::min(left.size(), right.size()) &&
           left[left.size() - size - 1] == right[right.size() - size - 1]) {
        ++size;
    }
    return size;
}

// Where a piece of `text` starts; for none, the end.
inline std::size_t offset_of(Piece piece, std::string_view text) {
    return piece ? static_cast<std::size_t>(piece->data() - text.data()) : text.size();
}

// Of the byte at `offset`, from 1.
inline std::size_t line_number(std::string_view text, std::size_t offset) {
    return static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
}

// Walks a text by lines or by tokens.
class Cursor {
public:
    explicit Cursor(std::string_view text, std::size_t offset = 0) : text_(text), next_(offset) {}

    // With its line feed, if it has one.
    Piece raw_line() { return take(std::min(text_.find('\n', next_), text_.size() - 1) + 1); }
    Piece line() {
        const Piece line = raw_line();
        return line ? Piece(without_trailing_space(*line)) : line;
    }
    Piece token() {
        next_ = past_spaces(text_, next_);
        std::size_t end = next_;
        if (end + sizeof(Block) <= text_.size()) {
            end += leading(~spaces_in(block_at(&text_[end])));
        }
        while (end < text_.size() && !is_space(text_[end])) {
            ++end;
        }
        return take(end);
    }

    // A token, or all the white space before one.
    Piece token_or_space() {
        std::size_t end = next_;
        while (end < text_.size() && is_space(text_[end]) == is_space(text_[next_])) {
            ++end;
        }
        return take(end);
    }

    [[nodiscard]] std::size_t offset() const { return next_; }

private:
    Piece take(std::size_t end) {
        const std::size_t start = next_;
        next_ = std::max(end, next_);
        return start < text_.size() ? Piece(text_.substr(start, next_ - start)) : std::nullopt;
    }

    std::string_view text_;
    std::size_t next_;
};

} // namespace usbox

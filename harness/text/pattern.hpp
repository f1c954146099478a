#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace usbox {

// A regular expression in RE2's syntax, which matches in linear time. ^ and $ match at each line.
class Pattern {
public:
    // Throws std::invalid_argument, with the reason.
    explicit Pattern(std::string source);
    // For a source that is known to be right. It is compiled when it is first used, which most never are.
    static Pattern deferred(std::string source);

    [[nodiscard]] bool found_in(std::string_view text) const;
    [[nodiscard]] std::optional<std::size_t> end_of_match(std::string_view text) const;
    // What the first group of the first match took.
    [[nodiscard]] std::optional<std::string> capture(std::string_view text) const;
    // What each group of the first match took, as parts of `text`. Empty if nothing matches.
    [[nodiscard]] std::vector<std::string_view> groups(std::string_view text) const;
    [[nodiscard]] const std::string& source() const;

private:
    class Expression;

    explicit Pattern(std::shared_ptr<Expression> expression) : expression_(std::move(expression)) {}

    std::shared_ptr<Expression> expression_;
};

// The same for the whole of a file's name, which need not be UTF-8.
class BytePattern {
public:
    explicit BytePattern(const char* source);

    // What each named group took.
    [[nodiscard]] std::optional<std::map<std::string, std::string>> match(std::string_view text) const;

private:
    std::shared_ptr<const re2::RE2> compiled_;
};

} // namespace usbox

#pragma once

// One mistake can show in many places. This finds the messages that are about the same one.

#include <compare>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usbox {

// A place in a file. Both count from 0, and a column counts characters.
struct Mark {
    std::size_t line = 0;
    std::size_t column = 0;

    auto operator<=>(const Mark&) const = default;
};

using MarkedMessages = std::set<std::pair<Mark, std::string>>;

struct FoldedMessage {
    Mark mark;           // Of its first message.
    std::string message; // The first.
    std::string repeats; // Where else it shows, in words. Empty if nowhere.
};

// In the order of their marks. Messages are alike if they differ only in what they quote, in their numbers
// and in the advice after a semicolon. These are taken for one mistake:
// - messages that are alike, at one place, such as those about the files of a glob;
// - the very same message at three places or more;
// - messages that are alike, at more than ten places.
std::vector<FoldedMessage> fold_repeats(const MarkedMessages& messages);

// "a, b, c and 21 more"
std::string first_few(std::span<const std::string> items);

} // namespace usbox

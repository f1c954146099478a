#include "harness/text/finder.hpp"

#include <algorithm>
#include <array>

#include <re2/re2.h>

namespace usbox {

Finder::Finder(const Pattern& pattern)
    : source_(pattern.source()), compiled_(std::make_shared<RE2>("(?m)" + source_, RE2::Quiet)) {}

bool Finder::find_from(std::string_view text, std::size_t offset, std::span<std::string_view> groups) const {
    std::array<re2::StringPiece, 10> pieces;
    const std::size_t count = std::min(groups.size(), pieces.size());
    if (!compiled_->Match({text.data(), text.size()}, offset, text.size(), RE2::UNANCHORED, pieces.data(),
                          static_cast<int>(count))) {
        return false;
    }
    for (std::size_t index = 0; index < count; ++index) {
        groups[index] = {pieces[index].data(), pieces[index].size()};
    }
    return true;
}

std::size_t Finder::group_count() const {
    return static_cast<std::size_t>(compiled_->NumberOfCapturingGroups());
}

} // namespace usbox

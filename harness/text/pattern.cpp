#include "harness/text/pattern.hpp"

#include <stdexcept>
#include <utility>
#include <vector>

#include <re2/re2.h>

namespace usbox {
namespace {

// A recent RE2 takes Abseil's string_view, to which that of the standard library may not convert.
re2::StringPiece as_piece(std::string_view text) {
    return {text.data(), text.size()};
}

} // namespace

Pattern::Pattern(std::string source)
    : source_(std::move(source)), compiled_(std::make_shared<RE2>("(?m)" + source_, RE2::Quiet)) {
    if (!compiled_->ok()) {
        throw std::invalid_argument(RE2(source_, RE2::Quiet).error());
    }
}

bool Pattern::found_in(std::string_view text) const {
    return RE2::PartialMatch(as_piece(text), *compiled_);
}

std::optional<std::string> Pattern::capture(std::string_view text) const {
    std::string group;
    if (!RE2::PartialMatch(as_piece(text), *compiled_, &group)) {
        return std::nullopt;
    }
    return group;
}

BytePattern::BytePattern(const char* source)
    : compiled_(std::make_shared<RE2>(std::string("(?s)") + source, RE2::Latin1)) {}

std::optional<std::map<std::string, std::string>> BytePattern::match(std::string_view text) const {
    std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(compiled_->NumberOfCapturingGroups()) + 1);
    if (!compiled_->Match(as_piece(text), 0, text.size(), RE2::ANCHOR_BOTH, pieces.data(),
                          static_cast<int>(pieces.size()))) {
        return std::nullopt;
    }
    std::map<std::string, std::string> groups;
    for (const auto& [name, index] : compiled_->NamedCapturingGroups()) {
        groups[name] = std::string(pieces[static_cast<std::size_t>(index)]);
    }
    return groups;
}

} // namespace usbox

#include "harness/compare/pattern.hpp"

#include <stdexcept>

#include <re2/re2.h>

namespace usbox {

Pattern::Pattern(std::string source)
    : source_(std::move(source)), compiled_(std::make_shared<RE2>("(?m)" + source_, RE2::Quiet)) {
    if (!compiled_->ok()) {
        throw std::invalid_argument(RE2(source_, RE2::Quiet).error());
    }
}

bool Pattern::found_in(std::string_view text) const {
    return RE2::PartialMatch(text, *compiled_);
}

std::optional<std::string> Pattern::capture(std::string_view text) const {
    std::string group;
    return RE2::PartialMatch(text, *compiled_, &group) ? std::optional(group) : std::nullopt;
}

} // namespace usbox

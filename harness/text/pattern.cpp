#include "harness/text/pattern.hpp"

#include <mutex>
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

// Thread-safe.
class Pattern::Expression {
public:
    explicit Expression(std::string source) : source_(std::move(source)) {}

    [[nodiscard]] const std::string& source() const { return source_; }
    const RE2& compiled() {
        std::call_once(once_, [this] { compiled_.emplace("(?m)" + source_, RE2::Quiet); });
        if (!compiled_->ok()) {
            throw std::invalid_argument(RE2(source_, RE2::Quiet).error());
        }
        return *compiled_;
    }

private:
    std::string source_;
    std::once_flag once_;
    std::optional<RE2> compiled_;
};

Pattern::Pattern(std::string source) : Pattern(deferred(std::move(source))) {
    expression_->compiled();
}

Pattern Pattern::deferred(std::string source) {
    return Pattern(std::make_shared<Expression>(std::move(source)));
}

bool Pattern::found_in(std::string_view text) const {
    return RE2::PartialMatch(as_piece(text), expression_->compiled());
}

std::optional<std::size_t> Pattern::end_of_match(std::string_view text) const {
    re2::StringPiece rest = as_piece(text);
    if (!RE2::FindAndConsume(&rest, expression_->compiled())) {
        return std::nullopt;
    }
    return text.size() - rest.size();
}

std::optional<std::string> Pattern::capture(std::string_view text) const {
    std::string group;
    if (!RE2::PartialMatch(as_piece(text), expression_->compiled(), &group)) {
        return std::nullopt;
    }
    return group;
}

std::vector<std::string_view> Pattern::groups(std::string_view text) const {
    const RE2& compiled = expression_->compiled();
    std::vector<re2::StringPiece> pieces(static_cast<std::size_t>(compiled.NumberOfCapturingGroups()) + 1);
    std::vector<std::string_view> groups;
    if (compiled.Match(as_piece(text), 0, text.size(), RE2::UNANCHORED, pieces.data(),
                       static_cast<int>(pieces.size()))) {
        for (std::size_t index = 1; index < pieces.size(); ++index) {
            groups.emplace_back(pieces[index].data(), pieces[index].size());
        }
    }
    return groups;
}

const std::string& Pattern::source() const {
    return expression_->source();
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

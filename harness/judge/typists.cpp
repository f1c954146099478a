#include "harness/judge/typists.hpp"

#include "harness/model/overloaded.hpp"
#include "harness/os/split.hpp"
#include "harness/text/search.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Up to this size, a text is searched again whenever it grows.
constexpr std::size_t small_text = std::size_t{16} << 10;

Keys keys_for(std::string_view line) {
    if (line.size() > longest_typed_line) {
        throw std::runtime_error(fmt::format("a line of input has {} bytes, and a terminal takes only {}",
                                             line.size(), longest_typed_line));
    }
    return {.line = std::string(line)};
}

std::string without_spaces(std::string text) {
    std::erase_if(text, [](char byte) { return byte == ' ' || byte == '\t' || byte == '\n'; });
    return text;
}

std::string_view without_end_spaces(std::string_view text) {
    // Looking no further keeps a flood of spaces from taking quadratic time.
    constexpr std::size_t most_spaces = 4096;
    for (std::size_t count = 0; count < most_spaces && (text.ends_with(' ') || text.ends_with('\t'));
         ++count) {
        text.remove_suffix(1);
    }
    return text;
}

} // namespace

std::optional<Keys> InputTypist::answer(Wait /*wait*/, bool /*echoes*/) {
    if (rest_.empty()) {
        return Keys{.ends_input = true};
    }
    std::string_view line = os::take_field(rest_, '\n');
    // A carriage return would be a second Enter.
    if (line.ends_with('\r')) {
        line.remove_suffix(1);
    }
    return keys_for(line);
}

void DialogueTypist::see(std::string_view text) {
    if (has_finished() || text.empty()) {
        return;
    }
    was_left_waiting_ = false;
    // Spaces that turn out to end a line are taken back, so a search must go on from before them.
    searched_ = std::min(searched_, without_end_spaces(unmatched_).size());
    append(unmatched_, text);
    match(Lines::finished);
}

void DialogueTypist::see_end() {
    if (!has_finished()) {
        match(Lines::all);
    }
}

std::optional<Keys> DialogueTypist::answer(Wait wait, bool echoes) {
    match(Lines::all);
    while (!is_complete() && std::holds_alternative<ExpectWaiting>(steps_[next_])) {
        ++next_;
        match(Lines::all);
    }
    if (is_complete()) {
        return std::nullopt;
    }
    const auto* send = std::get_if<SendLine>(&steps_[next_]);
    if (send == nullptr) {
        was_left_waiting_ = true;
        is_stuck_ = wait == Wait::for_nothing_else;
        return std::nullopt;
    }
    Keys keys = keys_for(send->line);
    ++next_;
    last_sent_ = keys.line;
    echo_ = echoes ? normal(keys.line + '\n') : "";
    unmatched_.clear();
    searched_ = 0;
    was_left_waiting_ = false;
    return keys;
}

bool DialogueTypist::expects_end() const {
    return !is_complete() && std::holds_alternative<ExpectEnd>(steps_[next_]);
}

void DialogueTypist::append(std::string& lines, std::string_view text) const {
    for (const char byte : text) {
        if (byte == '\n' && ignores_end_spaces_) {
            lines.resize(without_end_spaces(lines).size());
        }
        lines += ignores_case_ ? ascii_lower(byte) : byte;
    }
}

std::string DialogueTypist::normal(std::string_view text) const {
    std::string lines;
    append(lines, ignores_end_spaces_ ? without_end_spaces(text) : text);
    return lines;
}

void DialogueTypist::skip_echo(Lines lines) {
    if (unmatched_.starts_with(echo_)) {
        unmatched_.erase(0, echo_.size());
        echo_.clear();
    } else if (!echo_.starts_with(without_end_spaces(unmatched_)) || lines == Lines::all) {
        echo_.clear();
    }
}

void DialogueTypist::match(Lines lines) {
    skip_echo(lines);
    while (echo_.empty() && !is_complete()) {
        std::optional<std::size_t> end;
        if (const auto* text = std::get_if<ExpectText>(&steps_[next_])) {
            end = end_of_text(*text);
        } else if (const auto* pattern = std::get_if<ExpectMatch>(&steps_[next_])) {
            end = end_of_match(*pattern, lines);
        }
        if (!end) {
            return;
        }
        unmatched_.erase(0, *end);
        searched_ = 0;
        ++next_;
    }
}

std::optional<std::size_t> DialogueTypist::end_of_text(const ExpectText& step) {
    const std::string text = normal(step.text);
    const std::size_t start = searched_ - std::min(searched_, text.size());
    searched_ = unmatched_.size();
    const std::optional<std::size_t> place = find_text(std::string_view(unmatched_).substr(start), text);
    return place ? std::optional(start + *place + text.size()) : std::nullopt;
}

std::optional<std::size_t> DialogueTypist::end_of_match(const ExpectMatch& step, Lines lines) {
    std::string_view text = unmatched_;
    // A flood is searched only each time that it has doubled, so that all the searches take linear time.
    const bool is_due = text.size() <= small_text || text.size() >= 2 * searched_ ||
                        (lines == Lines::all && !was_left_waiting_);
    if (!is_due) {
        return std::nullopt;
    }
    searched_ = text.size();
    if (lines == Lines::finished) {
        text = text.substr(0, text.rfind('\n') + 1);
    }
    const std::optional<std::size_t> end = step.pattern.end_of_match(text);
    // A match that reaches the end might go on in what is yet to come.
    const bool may_go_on = lines == Lines::finished && end == text.size();
    return may_go_on ? std::nullopt : end;
}

std::string DialogueTypist::unmet_step() const {
    const std::string deed = usbox::match(
        steps_[next_], [](const ExpectText& step) { return "print " + quote(step.text); },
        [](const ExpectMatch& step) { return "print a match for " + quote(step.pattern.source()); },
        [](const SendLine& step) { return "read the line " + quote(step.line); },
        [](ExpectWaiting) { return std::string("wait for more input"); },
        [](ExpectEnd) { return std::string("end"); });
    if (!last_sent_) {
        return "the program should " + deed;
    }
    return fmt::format("after the input {}, the program should {}", quote(*last_sent_), deed);
}

std::string DialogueTypist::hint() const {
    const auto* step = std::get_if<ExpectText>(&steps_[next_]);
    if (step == nullptr) {
        return {};
    }
    const std::string& expected = step->text;
    if (find_text(ascii_lower(unmatched_), ascii_lower(expected))) {
        return "only letter case differs";
    }
    if (!trim(expected).empty() && find_text(without_spaces(unmatched_), without_spaces(expected))) {
        return "only whitespace differs";
    }
    return {};
}

} // namespace usbox

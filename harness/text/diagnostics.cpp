#include "harness/text/diagnostics.hpp"

#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

// The part of a line around `column`, and a caret beneath it.
std::string point_at(std::string_view line, std::size_t column) {
    constexpr std::size_t reach = 80;
    std::size_t at = 0;
    for (std::size_t seen = 0; at < line.size(); ++at) {
        if (starts_character(line[at])) {
            if (seen == column) {
                break;
            }
            ++seen;
        }
    }
    const std::size_t from = character_start(line, at - std::min(at, reach));
    const std::string before = visible_line(line.substr(from, at - from));
    const std::string after = visible_line(line.substr(at, character_start(line, at + reach) - at));
    const auto indent = std::ranges::count_if(before, starts_character);
    return fmt::format("    {}{}\n    {:{}}^\n", before, after, "", indent);
}

// Swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view left, std::string_view right) {
    std::vector<std::size_t> older(right.size() + 1);
    std::vector<std::size_t> previous(right.size() + 1);
    std::vector<std::size_t> row(right.size() + 1);
    std::iota(previous.begin(), previous.end(), 0);
    for (std::size_t i = 1; i <= left.size(); ++i) {
        row[0] = i;
        for (std::size_t j = 1; j <= right.size(); ++j) {
            row[j] = std::min(
                {previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
        older.swap(previous);
        previous.swap(row);
    }
    return previous.back();
}

} // namespace

Diagnostics::Diagnostics(std::string file, std::string_view source)
    : file_(std::move(file)),
      source_(source.substr(source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)) {}

std::string_view Diagnostics::line(std::size_t number) const {
    std::string_view rest = source_;
    for (; number > 0; --number) {
        os::take_field(rest, '\n');
    }
    return os::take_field(rest, '\n');
}

void Diagnostics::raise() const {
    if (!errors_.empty()) {
        throw InputError(render());
    }
}

void Diagnostics::fail(Mark mark, std::string message) {
    error(mark, std::move(message));
    throw InputError(render());
}

std::string Diagnostics::render() const {
    std::string text;
    std::string_view rest = source_;
    std::string_view line;
    std::size_t lines_taken = 0;
    const std::vector<FoldedMessage> mistakes = fold_repeats(errors_);
    for (const auto& [mark, message, repeats] : mistakes) {
        for (; lines_taken <= mark.line; ++lines_taken) {
            line = os::take_field(rest, '\n');
            line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        }
        text += fmt::format("{}:{}:{}: error: {}\n", visible_line(file_), mark.line + 1, mark.column + 1,
                            visible_line(message));
        // Finding a far column takes long, and a generated file may have every error on one line.
        constexpr std::size_t far = 4096;
        if (!line.empty() && mark.column < far) {
            text += point_at(line, mark.column);
        }
        if (!repeats.empty()) {
            text += fmt::format("    {}\n", visible_line(repeats));
        }
    }
    return text + fmt::format("{} in {}", counted(mistakes.size(), "error"), visible_line(file_));
}

std::string suggestion(std::string_view word, std::span<const std::string_view> choices) {
    constexpr std::size_t longest = 64;
    constexpr std::size_t most_choices = 1000;
    const std::string wanted = ascii_lower(word.substr(0, longest));
    std::string_view best;
    std::size_t best_distance = std::clamp<std::size_t>(wanted.size() / 3, 1, 3) + 1;
    for (const std::string_view choice : choices.first(std::min(choices.size(), most_choices))) {
        const std::string candidate = ascii_lower(choice.substr(0, longest));
        const bool extends = std::min(wanted.size(), candidate.size()) >= 3 &&
                             (wanted.starts_with(candidate) || candidate.starts_with(wanted));
        std::size_t distance = edit_distance(wanted, candidate);
        if (extends && best.empty()) {
            distance = std::min(distance, best_distance - 1);
        }
        if (distance < best_distance) {
            best = choice;
            best_distance = distance;
        }
    }
    return best.empty() ? "" : fmt::format("; did you mean {}?", quote(best));
}

std::string advice(std::string_view word, std::span<const std::string_view> choices) {
    constexpr std::size_t most_listed = 48;
    std::string text = suggestion(word, choices);
    if (text.empty() && !choices.empty() && choices.size() <= most_listed) {
        text = fmt::format("; choose from {}", fmt::join(choices, ", "));
    }
    return text;
}

} // namespace usbox

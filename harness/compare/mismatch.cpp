#include "harness/compare/mismatch.hpp"

#include "harness/compare/cursor.hpp"
#include "harness/compare/diff.hpp"
#include "harness/compare/json_match.hpp"
#include "harness/compare/near_miss.hpp"
#include "harness/compare/replacements.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

// An output is read only this far beyond the expected text's size, so that it cannot fill the memory.
constexpr std::size_t spare_nodes = 1'000'000;

std::string_view first_line(std::string_view text) {
    return text.substr(0, text.find_first_of("\r\n"));
}

std::string describe(const JsonFault& fault, std::string_view text) {
    const std::size_t line = line_number(text, fault.offset);
    switch (fault.kind) {
    case JsonFault::Kind::too_deep:
        return fmt::format("line {}: JSON is nested more than {} deep", line, max_json_depth);
    case JsonFault::Kind::too_large:
        return fmt::format("is more than {} GiB of JSON", max_json_size >> 30);
    case JsonFault::Kind::too_many_nodes:
        return "has far more JSON values than expected";
    case JsonFault::Kind::syntax:
        break;
    }
    if (fault.offset == text.size()) {
        return "is not JSON: it ends in the middle of a value";
    }
    return fmt::format("is not JSON: line {} goes wrong at {}", line,
                       quote(first_line(text.substr(fault.offset)), 40));
}

// A replacement can spoil JSON that was sound, as by putting a bare word for a number.
std::string describe_unreadable(const JsonText& json, const Comparison& comparison) {
    std::string words = describe(json.fault.value(), json.text);
    if (comparison.replacements) {
        words += ", after the replacements";
    }
    return words;
}

// Only the two lines that hold the difference are shown, since the texts may be laid out otherwise.
Diff diff_of(const JsonDifference& difference, std::string_view expected, std::string_view actual) {
    const auto piece_of = [](std::string_view part) { return part.empty() ? Piece() : first_line(part); };
    return diff_around({.expected = piece_of(difference.expected), .actual = piece_of(difference.actual)},
                       expected, actual, {.mode = CompareMode::unordered});
}

std::optional<Mismatch> json_mismatch(std::string_view expected, std::string_view actual,
                                      const Comparison& comparison) {
    const JsonText wanted = read_json(expected);
    if (wanted.fault) {
        return Mismatch{.message = describe_unreadable(wanted, comparison), .blames_expected = true};
    }
    if (expected == actual) {
        return std::nullopt;
    }
    const JsonText got = read_json(actual, wanted.nodes.size() + spare_nodes);
    if (got.fault) {
        return Mismatch{.message = describe_unreadable(got, comparison)};
    }
    const std::optional<JsonDifference> difference = find_json_difference(wanted, got, comparison);
    if (!difference) {
        return std::nullopt;
    }
    Diff diff = diff_of(*difference, wanted.text, got.text);
    return Mismatch{.message = fmt::format("line {}: {}", diff.line, difference->words),
                    .diff = std::move(diff)};
}

std::optional<Mismatch> mismatch_as_written(std::string_view expected, std::string_view actual,
                                            const Comparison& comparison) {
    if (comparison.mode == CompareMode::json) {
        return json_mismatch(expected, actual, comparison);
    }
    const std::optional<Difference> difference = find_difference(expected, actual, comparison);
    if (!difference) {
        return std::nullopt;
    }
    return Mismatch{.message = describe(*difference, expected, actual, comparison),
                    .hint = near_miss(*difference, expected, actual, comparison),
                    .diff = diff_around(*difference, expected, actual, comparison)};
}

// Whether the texts agree for longer before `one` than before `other`.
bool comes_later(const Mismatch& one, const Mismatch& other) {
    if (!one.diff || !other.diff) {
        return !one.blames_expected && other.blames_expected;
    }
    return std::pair(one.diff->line, one.diff->column) > std::pair(other.diff->line, other.diff->column);
}

} // namespace

std::optional<Mismatch> find_mismatch(std::string_view expected, std::string_view actual,
                                      const Comparison& comparison) {
    std::optional<Mismatch> as_written = mismatch_as_written(expected, actual, comparison);
    if (!as_written || !comparison.replacements) {
        return as_written;
    }
    std::optional<Mismatch> once_replaced =
        mismatch_as_written(comparison.replacements->applied_to(expected), actual, comparison);
    if (once_replaced && comes_later(*as_written, *once_replaced)) {
        return as_written;
    }
    return once_replaced;
}

} // namespace usbox

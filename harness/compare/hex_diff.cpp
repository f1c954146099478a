#include "harness/compare/hex_diff.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::size_t row_size = 8;
constexpr std::size_t most_rows = 5;

std::string_view row_at(std::string_view bytes, std::size_t offset) {
    return bytes.substr(std::min(offset, bytes.size()), row_size);
}

// Marks from the first byte that differs from the other row's to the last.
std::optional<DiffLine> show(std::size_t offset, std::string_view row, std::string_view other) {
    if (row.empty()) {
        return std::nullopt;
    }
    const auto differs = [&](std::size_t index) {
        return index >= other.size() || row[index] != other[index];
    };
    std::string hex;
    std::size_t from = std::string::npos;
    std::size_t to = 0;
    for (std::size_t index = 0; index < row.size(); ++index) {
        hex += fmt::format("{}{:02x}", index > 0 ? " " : "", static_cast<unsigned char>(row[index]));
        if (differs(index)) {
            from = std::min(from, hex.size() - 2);
            to = hex.size();
        }
    }
    if (to == 0) {
        return DiffLine{.number = offset, .before = hex};
    }
    return DiffLine{.number = offset,
                    .before = hex.substr(0, from),
                    .fault = hex.substr(from, to - from),
                    .after = hex.substr(to)};
}

} // namespace

bool is_binary(std::string_view bytes) {
    constexpr std::size_t sample_size = 4096;
    const std::string_view sample = bytes.substr(0, character_start(bytes, sample_size));
    const auto is_control = [](unsigned char byte) {
        return byte < ' ' &&
               std::string_view("\t\n\v\f\r\a\b\x1b").find(static_cast<char>(byte)) == std::string::npos;
    };
    // Neither UTF-8 nor, as good as ever, an older text holds these.
    const auto is_odd = [&](unsigned char byte) { return is_control(byte) || byte >= 0xfe; };
    const auto odd_count = static_cast<std::size_t>(std::ranges::count_if(sample, is_odd));
    return sample.find('\0') != std::string_view::npos || 10 * odd_count > sample.size();
}

Diff hex_diff(std::size_t expected_at, std::size_t actual_at, std::string_view expected,
              std::string_view actual) {
    // If the texts have slipped against each other, the place where that began is the one to show.
    std::size_t first = expected_at == actual_at ? expected_at : 0;
    while (first < expected.size() && first < actual.size() && expected[first] == actual[first]) {
        ++first;
    }
    Diff diff{.line = first / row_size + 1, .column = first, .is_binary = true};
    const std::size_t start = (std::max<std::size_t>(first / row_size, 1) - 1) * row_size;
    const std::size_t end = std::min(start + most_rows * row_size, std::max(expected.size(), actual.size()));
    for (std::size_t offset = start; offset < end; offset += row_size) {
        const std::string_view wanted = row_at(expected, offset);
        const std::string_view got = row_at(actual, offset);
        diff.rows.push_back({.expected = show(offset, wanted, got),
                             .actual = show(offset, got, wanted),
                             .matches = wanted == got});
    }
    while (diff.rows.size() > 1 && diff.rows.back().matches && diff.rows[diff.rows.size() - 2].matches) {
        diff.rows.pop_back();
    }
    return diff;
}

} // namespace usbox

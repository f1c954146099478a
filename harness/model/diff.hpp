#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace usbox {

// One line of a text, or the part of a long one where it goes wrong. It is `before + fault + after`.
struct DiffLine {
    std::size_t number = 0;
    std::string before;
    std::string fault;
    std::string after;
};

// A line of the expected text, beside the one of the program's that stands for it.
struct DiffRow {
    std::optional<DiffLine> expected;
    std::optional<DiffLine> actual;
    bool matches = false;
};

// A few lines around the first difference, as visible text.
struct Diff {
    std::string subject; // "stdout", or a file's name.
    std::size_t line = 0;
    std::size_t column = 0; // In characters, from 1.
    std::vector<DiffRow> rows;
    // The rows are bytes in hex, numbered by their offsets. `column` is then the first wrong byte's offset.
    bool is_binary = false;
};

} // namespace usbox

#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// A file that a test names. It may depend on the case, so it is checked once the cases are known.
struct NamedFile {
    enum class Role : std::uint8_t { input, answer, exit_code, output };

    const Node* origin = nullptr;
    FileSource source;
    Role role{};
};

// Each takes a missing node as the default.
Source read_input(Reader& reader, const Node* node, Slots slots, std::vector<NamedFile>& files);
Expectation read_expectation(Reader& reader, const Node* node, Slots slots, std::vector<NamedFile>& files);
Comparison read_comparison(Reader& reader, const Node* node);

// A number, a list of them, `nonzero` or `any`.
Ending read_exit_codes(Reader& reader, const Node& node);
// From the `exit_code` or `signal` of a map, where that names no file.
std::optional<Ending> read_ending(Reader& reader, const Node& expect);
std::optional<Pattern> read_pattern(Reader& reader, const Node& node);

} // namespace usbox

#pragma once

#include "harness/load/files.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

enum class Answers : std::uint8_t {
    unused,
    all_or_none, // The test expects something else of each case, which may be enough.
    required,
    to_be_written,
};

// One test for each file that `globs` matches, named beneath `entry`, with its input and its answer.
std::vector<Test> read_cases(Reader& reader, Files& files, const Node& globs, const std::string& entry,
                             Answers answers);

} // namespace usbox

#pragma once

#include "harness/judge/fixed_files.hpp"
#include "harness/model/result.hpp"

namespace usbox {

// For Report::test_info. A report of that `kind` decides whether inputs are kept.
std::vector<TestInfo> describe_tests(const Suite& suite, const FixedFiles& files, Report::Kind kind);

// Tells staff of each generated test of a calibrated suite whose inputs are all one.
std::vector<std::string> notes_on_generators(const Suite& suite);

// Tells staff that programs got some input files without their CRLF or byte order mark, if any did.
std::optional<std::string> note_on_cleaning(const Suite& suite, const FixedFiles& files);

} // namespace usbox

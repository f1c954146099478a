#pragma once

#include "harness/judge/fixed_files.hpp"
#include "harness/model/result.hpp"

namespace usbox {

// For Report::test_info. A report of that `kind` decides whether inputs are kept.
std::vector<TestInfo> describe_tests(const Suite& suite, const FixedFiles& files, Report::Kind kind);

// Tells staff that programs got some input files without their CRLF or byte order mark, if any did.
std::optional<std::string> note_on_cleaning(const Suite& suite, const FixedFiles& files);

} // namespace usbox

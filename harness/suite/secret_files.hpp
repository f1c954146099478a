#pragma once

// The suite's own files that hidden tests use, such as a driver. No tool may quote one to a student.

#include "harness/model/test_code.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Whether it is secret, or has a framework's case that is hidden. Only a calibrated suite knows its cases.
bool hides_anything(const Entry& entry);
// Without a reference, only the source of a framework's tests tells that one of its cases is hidden.
bool may_hide_a_case(const Suite& suite, const Entry& entry);

// Whether it is a source or a header in any of the languages.
bool is_code(const std::filesystem::path& name, std::span<const Language> languages);

// Fills each program's `secret_files`. A file that one program keeps secret is so in every other too.
void mark_secret_files(Suite& suite);

// Reads those of the files that are source code. The suite must be calibrated.
TestCode hidden_test_code(const Suite& suite);

} // namespace usbox

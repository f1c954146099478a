#pragma once

// Makes what a build printed into what a student is told.
//
// If the build has a secret file, nothing that it printed is passed on as it is. Each message is written
// anew, from its place, its text without the secret words, and the line as it stands in the student's own
// file. So no #include, #line or macro can make the compiler quote a secret.

#include "harness/build/build_files.hpp"
#include "harness/model/evidence.hpp"

namespace usbox {

// Fills `hint` and `student_log`. If the build failed and its output says why, it also fills `mistake`, and
// `message`, which is for staff.
void account_for_build(std::string_view printed, std::span<const BuildFile> files, BuildResult& result);

} // namespace usbox

#pragma once

// When two students' failures have one cause, as far as their results can tell.
//
// - A mistake that a tool found in the source is one cause on every test, wherever it lies in the file and
//   whatever values the input gave it.
// - Without one, failures are alike only on one test: the same wrong text, the same crash or the same limit.
// - A build error that quotes a name or a token is one cause wherever it lies. One that does not, such as
//   "invalid syntax" or make's "Error 1", says too little: the line at fault, or else the log, must match
//   too.
// - Addresses never count.

#include "harness/model/result.hpp"

#include <compare>
#include <string>
#include <string_view>

namespace usbox {

// With 0x0 for each pointer, and @0 for each identity hash of Java's.
std::string without_addresses(std::string_view text);
// A tool's message, also without the files, lines, columns, offsets and process ids in it.
std::string without_places(std::string_view message);
// A mistake's text, also without its digits and the quoted value that it ends with. A sign stays, since an
// index before an array and one beyond it have different causes.
std::string without_values(std::string_view mistake);

// Refers to the result that it was made from.
struct FailureCause {
    std::string_view test; // Empty for a cause that is the same on every test.
    Verdict verdict{};
    std::uint64_t answer = 0;
    std::string words;

    auto operator<=>(const FailureCause&) const = default;
};
// `failure` is one of the sheet's results, and has a verdict.
FailureCause cause_of(const Sheet& sheet, const TestResult& failure);

// The build that gave a result its build error, if the sheet has it.
const BuildResult* failed_build_of(const Sheet& sheet, const TestResult& result);
// That of the result, or else of its failed build.
const Mistake* mistake_of(const Sheet& sheet, const TestResult& result);

} // namespace usbox

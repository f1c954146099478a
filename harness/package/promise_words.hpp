#pragma once

// A promise's terms in plain words. Each is a sentence without its full stop, as visible text.

#include "harness/package/package.hpp"

#include <string>

namespace usbox {

// "WA or TLE", with " or " for `separator`.
std::string codes_of(const PackageVerdicts& verdicts, std::string_view separator);
// What a submission does on a case with any of these verdicts: "gives a wrong answer or runs out of time".
std::string behaviour_of(const PackageVerdicts& verdicts);
// " in secret/*", or nothing for a promise about all cases.
std::string scope_of(const Promise& promise);

std::string permitted_in_words(const Promise& promise);
std::string required_in_words(const Promise& promise);
std::string message_in_words(const Promise& promise);
std::string score_in_words(const Promise& promise);

} // namespace usbox

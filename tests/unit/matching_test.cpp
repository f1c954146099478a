#include "harness/intake/matching.hpp"
#include "tests/unit/property.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

TEST(Names, ASuffixOrOtherLetterCaseIsASpellingButAnotherNameIsNot) {
    for_all([] {
        const std::string suffixes = text_from({"-1", " (2)", "(10)", " - Copy", " copy 2"});
        RC_ASSERT(is_spelling_of("Lab-3" + suffixes + ".C", "lab-3.c"));
        RC_ASSERT(!is_spelling_of("lab-4" + suffixes + ".c", "lab-3.c"));
        RC_ASSERT(!is_spelling_of("lab-3" + suffixes + ".h", "lab-3.c"));
    });
}

} // namespace
} // namespace usbox::testing

#include "harness/load/load.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

// Loading does not compile them, so a mistake in one would otherwise show only in the middle of a run.
TEST(Presets, HaveOnlyPatternsThatCompile) {
    const Workspace files;
    files.write("suite.yaml", "tests: [{name: t, run: [a]}]");
    std::vector<Pattern> patterns;
    for (const Language& language : load_suite(files / "suite.yaml").languages) {
        for (const std::optional<Pattern>& pattern :
             {language.shebang, language.imports, language.declared_package, language.entry, language.crash,
              language.missing_module}) {
            if (pattern) {
                patterns.push_back(*pattern);
            }
        }
        for (const LastWords& words : language.last_words) {
            patterns.push_back(words.pattern);
        }
    }
    EXPECT_GT(patterns.size(), 20);
    for (const Pattern& pattern : patterns) {
        EXPECT_NO_THROW(Pattern(pattern.source())) << pattern.source();
    }
}

} // namespace
} // namespace usbox::testing

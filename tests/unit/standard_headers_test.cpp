#include "harness/build/standard_headers.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

TEST(StandardHeaders, AreTakenPastCommentsAndLineEndings) {
    EXPECT_THAT(leading_headers(
                    "\xef\xbb\xbf/** A\r\n * B */\r\n// C\r\n#include<vector> // D\r\n#include <cassert>\n"
                    " #  include <map>\nint x;\n#include <set>\n"),
                ElementsAre("map", "vector"));
}

TEST(StandardHeaders, StopAtAnythingThatCouldChangeThem) {
    for (const std::string line :
         {"#define _GLIBCXX_DEBUG", "#pragma GCC optimize(3)", "#include \"mine.h\"", "#if 0",
          "#include <unistd.h>", "// goes on \\", "/* never closed", "// a\r#if 0"}) {
        EXPECT_THAT(leading_headers("#include <map>\n" + line + "\n#include <vector>\n"), ElementsAre("map"))
            << line;
    }
}

TEST(StandardHeaders, ArePrecompiledOnlyWhereEnoughBuildsShareThem) {
    std::vector<HeaderSet> builds{{"iostream", "map"}, {"iostream", "set"}, {"bits/stdc++.h"}};
    EXPECT_THAT(worth_precompiling(builds), IsEmpty());
    builds.insert(builds.end(), {{"iostream", "list"}, {"iostream", "queue"}, {"iostream", "regex"}});
    EXPECT_THAT(worth_precompiling(builds), ElementsAre(HeaderSet{"iostream"}));
}

} // namespace
} // namespace usbox::testing

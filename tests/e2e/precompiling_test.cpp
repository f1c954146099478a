#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

using Precompiling = Grading;

TEST_F(Precompiling, ChangesNeitherWhatCompilesNorTheCompilersWords) {
    SKIP_WITHOUT("/usr/bin/c++");
    files.write("hw.yaml", "programs: {p: {submission: main.cpp}}\ntests: [{name: t, program: p}]");
    const std::string headers = "#include <bitset>\n#include <map>\n";
    for (const char* id : {"a", "b", "c", "d", "e"}) {
        files.write(fmt::format("class/{}/main.cpp", id),
                    fmt::format("{}int main() {{ std::map<int, int> {}; }}", headers, id));
    }
    files.write("class/forgets/main.cpp", "#include <bitset>\nint main() { std::map<int, int> m; }");
    files.write("class/misuses/main.cpp", headers + "int main() { std::map<int> m; }");
    files.write("class/owns/main.cpp",
                "#include <bitset>\nusing namespace std;\nint map;\nint main() { return map; }");
    const Finished graded = grade("class", {"-j", "1", "--logs"});
    EXPECT_EQ(scores(graded), "a=1 b=1 c=1 d=1 e=1 forgets=0 misuses=0 owns=1");
    EXPECT_THAT(files.read("out/logs/e/p.build.log"), HasSubstr("\"-include\""));
    EXPECT_THAT(graded.json, AllOf(HasSubstr("from main.cpp:2"), Not(HasSubstr("usbox-lease"))));
}

} // namespace
} // namespace usbox::testing

// What presets can do, as far as that needs none of the large toolchains. tests/python/test_languages.py
// tries those.

#include "tests/e2e/grading.hpp"

#include <nlohmann/json.hpp>

namespace usbox::testing {
namespace {

using Presets = Grading;

std::string notebook_of(const Words& code_cells) {
    nlohmann::json cells{{{"cell_type", "markdown"}, {"source", "Not code"}}};
    for (const std::string& cell : code_cells) {
        cells.push_back({{"cell_type", "code"}, {"source", Words{cell}}});
    }
    return nlohmann::json{{"cells", cells}}.dump(1);
}

TEST_F(Presets, APrebuildRunsOnceAndNoBuildCanChangeIt) {
    files.write("hw.yaml", R"(
languages:
  echo:
    extensions: .echo
    prebuild: head -c 16 /dev/urandom | od -An -tx1 > made
    build: echo spoilt >> "$PREBUILT/made"; cat "$PREBUILT/made" > copy
    run: cat copy
programs: {student: {submission: a.echo}}
tests: [{name: t, program: student, expect: {stdout: something else}}])");
    files.write("class/ada/a.echo", "1");
    files.write("class/bob/a.echo", "2");
    const Finished graded = grade("class", {"--trust-suite"});
    const std::string first = graded.at("/tests/0/stdout");
    EXPECT_THAT(first, ::testing::ContainsRegex("( [0-9a-f]{2}){16}"));
    EXPECT_THAT(first, Not(HasSubstr("spoilt")));
    EXPECT_EQ(graded.at("/tests/1/stdout"), first);
}

TEST_F(Presets, ANotebookRunsItsCodeCellsWithoutIPythonsCommands) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("hw.yaml",
                "programs: {student: {submission: hw.ipynb}}\n"
                "tests: [{name: t, program: student, expect: {stdout: 3}},\n"
                "  {name: imported, uses: student, run: python3 -c 'import hw', expect: {stdout: 3}}]");
    files.write("class/magic/hw.ipynb",
                notebook_of({"!pip install x\n%matplotlib inline\nlen?", "%%bash\nls -l",
                             "%time a = (7\n% 4)", "%%time\nif a:\n    !ls\ndisplay(a)"}));
    files.write("class/helper/hw.ipynb", notebook_of({"from mine import three\nprint(three)"}));
    files.write("class/helper/mine.py", "three = 3");
    files.write("class/broken/hw.ipynb", notebook_of({"a = 1", "a = 2\nprint(a))"}));
    files.write("class/text/hw.ipynb", "print(3)");
    const Finished graded = grade("class");
    EXPECT_EQ(scores(graded), "broken=0 helper=2 magic=2 text=0");
    EXPECT_THAT(graded.at("/tests/0/message"), HasSubstr("hw.ipynb: code cell 2, line 2: error"));
    EXPECT_THAT(graded.at("/tests/6/message"), HasSubstr("it is not a notebook"));
}

TEST_F(Presets, ANotebookBesideAPythonProgramIsNotTakenForIt) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("hw.yaml", "programs: {student: {submission: '*'}}\n"
                           "tests: [{name: t, program: student, expect: {stdout: 3}}]");
    files.write("class/ada/sums.py", "print(3)");
    files.write("class/ada/Untitled.ipynb", notebook_of({"print(4)"}));
    files.write("class/bob/sums.py", "print(3)");
    files.write("class/bob/Untitled.ipynb", notebook_of({"import sums\nprint(4)"}));
    EXPECT_EQ(scores(grade("class")), "ada=1 bob=1");
}

TEST_F(Presets, InitWritesASolutionInTheLanguageThatItIsGiven) {
    SKIP_WITHOUT("/usr/bin/python3");
    ASSERT_TRUE(exits(harness({"init", "new", "--language", "Python"}), 0));
    EXPECT_TRUE(files.has("new/solution/sum.py"));
    EXPECT_EQ(run_file("new/suite.yaml").at("/score"), "10");

    const Finished refused = harness({"init", "other", "--language", "kotlni"});
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.err, HasSubstr("did you mean \"kotlin\"?"));
    EXPECT_FALSE(files.has("other"));
}

} // namespace
} // namespace usbox::testing

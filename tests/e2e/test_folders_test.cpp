// Folders of tests that were written for other harnesses.

#include "tests/e2e/harness.hpp"

namespace usbox::testing {
namespace {

using TestFolders = HarnessTest;

TEST_F(TestFolders, TheExamplePassesAndCatchesEachKindOfMistake) {
    copy_example("test-folders");
    EXPECT_TRUE(exits(run_file("suites/test-folders/suite.yaml"), 0));
    const Finished wrong = run_file("suites/test-folders/suite.yaml", {"--set", "submission=wrong"});
    EXPECT_EQ(wrong["commands/1"].status, "passed");
    EXPECT_EQ(wrong["commands/2"].message, "ended with exit code 0, not exit code 1");
    EXPECT_EQ(wrong["folders/from-stdin"].status, "passed");
    EXPECT_EQ(wrong["folders/no-match"].verdict, "runtime_error");
}

TEST_F(TestFolders, AFolderShowsItsFilesButNoneThatAreExpected) {
    files.write("t/1/in", "typed\n");
    files.write("t/1/notes.txt", "");
    files.write("t/1/expected_output.txt", "typed\nin\nnotes.txt\n");
    files.write("t/2/stdout", "");
    files.write("t/2/stderr", "something else\n");
    files.write("t/3/stdout", "");
    const Finished finished = run("tests: [{name: t, cases: t/*, run: 'cat; ls; echo noise >&2'}]");
    EXPECT_EQ(finished["t/1"].status, "passed") << finished.out;
    EXPECT_THAT(finished["t/2"].message, StartsWith("stderr"));
    EXPECT_EQ(finished["t/3"].status, "passed");
}

TEST_F(TestFolders, AnExitCodeMayBeAnyOrOneOfAList) {
    files.write("three", "3\r\n");
    const Finished finished = run(R"(tests:
- {name: any, run: exit 9, expect: {exit_code: any}}
- {name: signal, run: kill -SEGV $$, expect: {exit_code: any}}
- {name: output, run: exit 9, expect: {exit_code: any, stdout: x}}
- {name: listed, run: exit 2, expect: {exit_code: [0, 2]}}
- {name: unlisted, run: exit 1, expect: {exit_code: [0, 2]}}
- {name: narrowed, run: exit 4, expect: {verdict: runtime_error, exit_code: {file: three}}})");
    EXPECT_EQ(finished["any"].status, "passed");
    EXPECT_EQ(finished["signal"].verdict, "runtime_error");
    EXPECT_EQ(finished["output"].verdict, "wrong_answer");
    EXPECT_EQ(finished["listed"].status, "passed");
    EXPECT_EQ(finished["unlisted"].message, "ended with exit code 1, not exit code 0 or 2");
    EXPECT_THAT(finished["narrowed"].message, HasSubstr("expected exit code 3"));
}

TEST_F(TestFolders, UpdatingWritesExitCodesAndTheAnswersOfFolders) {
    files.write("t/1/input.txt", "5\n");
    const std::string suite = R"(tests:
- {name: t, cases: t/*, run: 'read n; echo $n; exit $n', expect: {exit_code: {file: "${case}/status"}}})";
    EXPECT_TRUE(exits(run(suite, {"--update-expected"}), 0));
    EXPECT_EQ(files.read("t/1/status"), "5\n");
    EXPECT_EQ(files.read("t/1/expected.txt"), "5\n");
    EXPECT_TRUE(exits(run(suite), 0));
}

TEST_F(TestFolders, AChangedExitCodeIsGradedAgain) {
    files.write("class/ada/a.sh", "exit 1\n");
    files.write("class/bob/a.sh", "exit 2\n");
    files.write("suite.yaml", "programs: {p: {submission: a.sh}}\n"
                              "tests: [{name: t, program: p, expect: {exit_code: {file: code}}}]");
    for (const int code : {1, 2}) {
        files.write("code", std::to_string(code));
        const Finished graded = harness({"grade", "suite.yaml", "class", "--reuse", "--out", "out"});
        ASSERT_EQ(graded.students.size(), 2) << graded.err;
        EXPECT_EQ(graded.students[0].score, code == 1 ? 1 : 0);
        EXPECT_EQ(graded.students[1].score, code == 2 ? 1 : 0);
    }
}

} // namespace
} // namespace usbox::testing

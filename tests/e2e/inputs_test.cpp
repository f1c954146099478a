#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Inputs = Grading;

TEST_F(Inputs, TextReachesTheProgramCleanWithOneNote) {
    files.write("d/1.in", "\xef\xbb\xbf"
                          "ab\r\ncd\r\n");
    files.write("d/1.ans", "6\r\n");
    files.write("picture", "\x89PNG\r\n\x1a\n");
    files.write("same.sh", "[ $(wc -c <\"$1\") = 6 ] && cmp - \"$2\" && exit 42; exit 43\n");
    const Finished finished = run(R"(
programs: {same: {source: same.sh}}
defaults: {run: wc -c}
tests:
- {name: case, cases: d/*.in}
- {name: named, cases: d/*.in, run: "wc -c <${case}"}
- {name: checked, cases: d/*.in, compare: {checker: same, protocol: kattis}}
- {name: placed, files: [d/1.in], run: wc -c <1.in, expect: {stdout: 6}}
- {name: raw, stdin: {file: d/1.in}, raw: true, expect: {stdout: 11}}
- {name: raw placed, files: [d/1.in], raw: true, run: wc -c <1.in, expect: {stdout: 11}}
- {name: exact, stdin: {file: d/1.in}, compare: exact, expect: {stdout: "11\n"}}
- {name: exact but clean, stdin: {file: d/1.in}, compare: exact, raw: false, expect: {stdout: "6\n"}}
- {name: binary, stdin: {file: picture}, expect: {stdout: 8}}
- {name: written, stdin: "a\r\n", expect: {stdout: 3}}
)");
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_EQ(finished.at("/notes"),
              R"(["programs got d/1.in without CRLF or a byte order mark; `raw: true` keeps the bytes"])");
}

TEST_F(Inputs, AnEditInMidRunChangesNeitherVerdictsNorWhatIsStored) {
    const auto write_data = [&](const std::string& word) {
        // Long enough to be mapped.
        const std::string text = word + std::string(word == "old" ? 1 << 20 : 0, '\n');
        for (const char* name : {"d/1.in", "d/1.ans", "placed", "own"}) {
            files.write(name, text);
        }
    };
    write_data("old");
    files.write("gate/closed", "");
    files.write("hw.yaml", fmt::format(R"(
programs: {{student: {{submission: [main.sh], files: [own], build: '', run: sh main.sh}}}}
tests:
- {{name: waits, uses: [student], mounts: [gate], limits: {{wall: 60s}},
   run: [sh, -c, 'while [ -e "$1"/gate/closed ]; do sleep 0.01; done', waiting-{}, "${{suite_dir}}"]}}
- {{name: d, program: student, cases: d/*.in, files: [placed], needs: [waits]}}
)",
                                       marker()));
    files.write("class/a/main.sh", "grep -q old own && grep -q old placed && echo old");
    files.write("class/b/main.sh", "grep -q old own && grep -q old placed && grep old");
    Process grading =
        start({"bin/usbox-harness", "grade", "hw.yaml", "class", "--out", "out", "-j1", "--trust-suite"});
    ASSERT_TRUE(eventually([&] { return !processes_with("waiting-" + marker()).empty(); }));
    write_data("new");
    std::filesystem::remove(files / "gate/closed");
    EXPECT_EQ(scores(grading.wait()), "a=2 b=2");
    EXPECT_EQ(scores(grade("class", {"--reuse", "--trust-suite"})), "a=1 b=1");
}

TEST_F(Inputs, AFailureRecordsWhatItWasAsked) {
    files.write("d/1.in", "first" + std::string(10'000, '\n') + "last");
    files.write("d/1.ans", "42\n");
    files.write("d/1.desc", "\xef\xbb\xbf"
                            "Counts\r\n");
    const Finished finished = run(R"(tests:
- {name: d, cases: d/*.in, run: "cat | wc", args: [-l, "-"], description: {file: "d/${stem}.desc"}, hint: "See ${stem}"}
- {name: steps, steps: [{run: "true", stdin: one}, {binary: bin/act, args: [a b], stdin: two}]}
- {name: passes, run: cat, stdin: text, hint: Never shown}
)");
    EXPECT_EQ(finished.at("/tests/0/command"), R"("cat | wc -l -")");
    EXPECT_THAT(finished.at("/tests/0/input"), ::testing::MatchesRegex("\"first.*bytes left out.*last\""));
    EXPECT_EQ(finished.at("/tests/0/expected"), R"("42\n")");
    EXPECT_EQ(finished.at("/tests/0/description"), R"("Counts")");
    EXPECT_EQ(finished.at("/tests/0/instructor_hint"), R"("See 1")");
    EXPECT_EQ(finished.at("/tests/1/command"), R"("act 'a b'")");
    EXPECT_EQ(finished.at("/tests/1/input"), R"("two")");
    EXPECT_THAT(finished.json, Not(HasSubstr("Never shown")));
}

TEST_F(Inputs, AStudentWhoFloodsTakesLittleRoom) {
    std::string yaml =
        "programs: {s: {submission: [main.sh]}}\ndefaults: {program: s, expect: {stdout: 1}}\ntests:\n";
    for (int index = 0; index < 30; ++index) {
        yaml += fmt::format("- name: t{}\n", index);
    }
    files.write("hw.yaml", yaml);
    files.write("class/a/main.sh", "head -c 100000 /dev/zero; head -c 100000 /dev/zero >&2");
    EXPECT_EQ(scores(grade("class", {"--trust-suite"})), "a=0");
    for (const char* report : {"out/results.json", "out/feedback/a.txt", "out/feedback/a.html"}) {
        EXPECT_LT(std::filesystem::file_size(files / report), 200'000) << report;
    }
}

} // namespace
} // namespace usbox::testing

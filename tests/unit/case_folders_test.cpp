#include "harness/load/case_roles.hpp"
#include "harness/load/load.hpp"
#include "harness/suite/exit_code.hpp"
#include "harness/text/diagnostics.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using ::testing::UnorderedElementsAre;

TEST(CaseRoles, FollowFromTheNamesThatPeopleGive) {
    const std::vector<std::pair<CaseRole, std::vector<std::string>>> examples{
        {CaseRole::input, {"in", "input.txt", "Input01.TXT", "stdin", "1.in", "out.in", "test.stdin"}},
        {CaseRole::answer,
         {"expected", "expected.txt", "expected_output.txt", "ExpectedOutput", "expected.out",
          "output.expected", "stdout-expected.txt", "1.ans", "answer.txt", "in.golden"}},
        {CaseRole::output, {"out", "output.txt", "stdout", "1.out", "input.out"}},
        {CaseRole::errors,
         {"stderr", "err.txt", "1.err", "expected_stderr.txt", "stderr.expected", "expected.err"}},
        {CaseRole::exit_code, {"rc", "1.rc", "exit_code", "expected-exit-code.txt", "exit_code.expected"}},
        {CaseRole::other_expected, {"expected_image.pgm", "table.expected.csv", "expected.in"}},
        {CaseRole::data,
         {"layout.txt", "output_format.cfg", "main.c", "cmd", "1", "index.html", "unexpected.txt"}}};
    for (const auto& [role, names] : examples) {
        for (const std::string& name : names) {
            EXPECT_EQ(role_in_case(name), role) << name;
        }
    }
}

TEST(ExitCodeFiles, HoldOneNumberAsAnyEditorSavesIt) {
    for (const char* text : {"7", "7\n", " 7 \r\n\r\n", "\ufeff7\r\n", "007"}) {
        EXPECT_EQ(parse_exit_code(text), 7) << text;
    }
    for (const char* text : {"", "\n", "-1", "256", "1 2", "1.0", "one", "99999999999999999999"}) {
        EXPECT_EQ(parse_exit_code(text), std::nullopt) << text;
    }
}

class CaseFolders : public ::testing::Test {
protected:
    void touch(const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            files.write(name, "0\n");
        }
    }

    // Of a test with the further keys `keys`.
    Suite load(const std::string& keys) { return load_whole("tests:\n- {name: t, run: cat, " + keys + "}"); }
    Suite load_whole(const std::string& yaml) {
        files.write("s.yaml", yaml);
        return load_suite(files / "s.yaml");
    }

    std::string errors(const std::string& keys) {
        try {
            load(keys);
            return "no errors";
        } catch (const InputError& error) {
            return error.what();
        }
    }

    static std::vector<std::string> names_of_files(std::span<const Placement> placed) {
        std::vector<std::string> names;
        for (const Placement& file : placed) {
            if (file.kind != Placement::Kind::folder) {
                names.push_back(file.name);
            }
        }
        return names;
    }
    static std::vector<std::string> placed_for(const usbox::Test& test) {
        return names_of_files(test.data.value_or(Case{}).files);
    }

    Workspace files;
};

TEST_F(CaseFolders, PlaceAllButWhatIsExpected) {
    touch({"t/v1.2/input.txt", "t/v1.2/expected.txt", "t/v1.2/output.txt", "t/v1.2/stderr",
           "t/v1.2/exit_code", "t/v1.2/data/a.csv", "t/v1.2/expected_files/.b"});
    const Suite suite = load("cases: t/*");
    EXPECT_EQ(suite.tests.at(0).name, "t/v1.2");
    EXPECT_THAT(placed_for(suite.tests.at(0)), UnorderedElementsAre("input.txt", "data/a.csv"));
    EXPECT_THAT(data_files_of(suite, suite.tests.at(0)),
                UnorderedElementsAre(files / "t/v1.2/input.txt", files / "t/v1.2/expected.txt",
                                     files / "t/v1.2/stderr", files / "t/v1.2/exit_code"));
}

TEST_F(CaseFolders, KeepTheirNameWhereTheCommandUsesItAndWithholdWhatTheTestNames) {
    touch({"t/a/1/photo.ppm", "t/a/1/grey.pgm", "t/b/1/photo.ppm", "t/b/1/grey.pgm"});
    const Suite suite = load(
        R"(cases: t/*/*/, args: ["${case}/photo.ppm"], expect: {files: {o: {file: "${case}/grey.pgm"}}})");
    EXPECT_EQ(suite.tests.at(1).name, "t/b/1");
    EXPECT_THAT(placed_for(suite.tests.at(1)), ElementsAre("1/photo.ppm"));
    EXPECT_THAT(data_files_of(suite, suite.tests.at(1)), ElementsAre(files / "t/b/1/grey.pgm"));
}

TEST_F(CaseFolders, ThatAreUnclearAreErrorsThatSayWhatToWrite) {
    touch(
        {"two/1/a.in", "two/1/b.in", "two/1/out", "none/1/in", "mixed/1/out", "mixed/README", "code/1/out"});
    files.write("code/1/rc", "fine\n");
    EXPECT_THAT(errors("cases: two/*"),
                HasSubstr(R"(both "a.in" and "b.in" could be the stdin of the case "two/1")"));
    EXPECT_EQ(errors("cases: two/*, stdin: ''"), "no errors");
    EXPECT_THAT(errors("cases: none/*"), HasSubstr("has no answer; put an expected.txt in it"));
    EXPECT_THAT(errors("cases: mixed/*"), HasSubstr("end it with / to match only folders"));
    EXPECT_EQ(errors("cases: mixed/*/"), "no errors");
    EXPECT_THAT(errors("cases: code/*"), HasSubstr(R"("code/1/rc" must hold one exit code, from 0 to 255)"));
    EXPECT_THAT(errors("cases: mixed/*/, files: [mixed]"), HasSubstr("holds expected output"));
}

TEST_F(CaseFolders, AKeyBeforeAGlobOrAListIsAFolder) {
    touch({"t/1.in", "t/2.in", "t/deep/3.in", "a.txt"});
    const auto placed = [&](const std::string& value) {
        return names_of_files(load("files: " + value).entries.at(0).files);
    };
    EXPECT_THAT(placed("{x/: 't/*.in'}"), ElementsAre("x/1.in", "x/2.in"));
    EXPECT_THAT(placed("{x: 't/**/3.in'}"), ElementsAre("x/deep/3.in"));
    EXPECT_THAT(placed("{x/: a.txt, y: a.txt}"), ElementsAre("x/a.txt", "y"));
    EXPECT_THAT(placed("{x/: t/deep}"), ElementsAre("x/3.in"));
    EXPECT_THAT(placed("[a.txt, {x: [a.txt, 't/1.*']}]"), ElementsAre("a.txt", "x/1.in", "x/a.txt"));
    EXPECT_THAT(errors("files: {../: 't/*.in'}"), HasSubstr("not a name inside the working folder"));
    EXPECT_THAT(errors("files: {x/: 't/*.none'}"), HasSubstr("no file matches"));
}

TEST_F(CaseFolders, AGlobForEachCaseNeedsToMatchForOnlyOne) {
    touch({"t/1.run", "t/1.out", "t/1.rc", "t/1.in", "t/2.run", "t/2.out", "t/2.rc"});
    const Suite suite = load(R"(cases: t/*.run, files: {t/: "t/${stem}.in*"})");
    EXPECT_THAT(placed_for(suite.tests.at(0)), ElementsAre("t/1.in"));
    EXPECT_THAT(placed_for(suite.tests.at(1)), IsEmpty());
    EXPECT_THAT(errors(R"(cases: t/*.run, files: {t/: "t/${stem}.no*"})"), HasSubstr("for any case"));
    EXPECT_THAT(errors(R"(cases: t/*.run, files: {t/: t/*.rc}, expect: {exit_code: {file: "t/${stem}.rc"}})"),
                HasSubstr("holds expected output"));
}

TEST_F(CaseFolders, ATestWithOnlyUsesDoesNotRunTheDefaultProgram) {
    touch({"a.sh"});
    const auto steps = [&](const std::string& defaults, const std::string& keys) {
        const std::string programs = "programs: {p: {source: a.sh}}\n";
        return load_whole(programs + "defaults: {" + defaults + "}\ntests: [{name: t, uses: p, " + keys +
                          "}]")
            .entries.at(0)
            .steps.size();
    };
    EXPECT_EQ(steps("program: p, args: [x], expect: {stdout: y}", "points: 2"), 0);
    EXPECT_EQ(steps("program: p", "expect: {verdict: build_error}"), 0);
    EXPECT_EQ(steps("program: p", "stdin: x"), 1);
    EXPECT_EQ(steps("program: p", "expect: {verdict: runtime_error}"), 1);
    EXPECT_EQ(steps("run: make check", "points: 2"), 1);
}

} // namespace
} // namespace usbox::testing

// Finding a program's files, on listings that exist only in memory.

#include "harness/intake/drafts.hpp"
#include "harness/intake/matching.hpp"
#include "tests/unit/presets.hpp"
#include "tests/unit/property.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::testing {
namespace {

using Texts = std::map<std::string, std::string>;
using Names = std::vector<std::string>;
using Kind = Finding::Kind;
using ::testing::Contains;

Suite suite_with(Program program) {
    program.is_run = true;
    return {
        .languages = preset_languages(), .programs = {std::move(program)}, .reference = {.programs = {{}}}};
}

// The instructor's driver.py imports the student's stats.py.
Suite suite_with_driver(const std::string& wanted) {
    return suite_with(
        {.files = {{.name = "driver.py", .source = "the driver"}}, .wanted = {.required = {wanted}}});
}

// Each file's source is its path.
Submission match_in(const Suite& suite, const Texts& texts, RawSubmission raw = {}) {
    for (const auto& [path, text] : texts) {
        raw.items.push_back({.path = path, .source = path});
    }
    const FileAccess in_memory{.contents =
                                   [&](const std::filesystem::path& source) {
                                       if (source == "the driver") {
                                           return os::Contents(std::string("import stats"));
                                       }
                                       const auto text = texts.find(source);
                                       return os::Contents(text != texts.end() ? text->second : "");
                                   },
                               .is_executable = [](const std::filesystem::path&) { return false; }};
    match_files(suite, raw, in_memory);
    return std::move(raw.submission);
}

Submission match(const Names& wanted, const Texts& texts, RawSubmission raw = {}) {
    return match_in(suite_with({.wanted = {.required = wanted}}), texts, std::move(raw));
}

// Each as "NAME NAME=PATH ...", with the path of a file that has another name.
Names readings(const Submission& submission) {
    Names all;
    for (const Reading& reading : submission.programs.front().readings) {
        Names files;
        for (const TakenFile& file : reading.files) {
            files.push_back(file.name == file.source ? file.name : file.name + "=" + file.source.native());
        }
        all.push_back(fmt::format("{}", fmt::join(files, " ")));
    }
    return all;
}

const Reading& first(const Submission& submission) {
    return submission.programs.front().readings.at(0);
}

std::vector<Kind> doubts(const Submission& submission) {
    std::vector<Kind> kinds;
    for (const Finding& finding : first(submission).findings.all()) {
        if (finding.is_doubt()) {
            kinds.push_back(finding.kind);
        }
    }
    return kinds;
}

TEST(Names, ASuffixOrOtherLetterCaseIsASpellingButAnotherNameIsNot) {
    for_all([] {
        const std::string suffixes =
            text_from({"-1", " (2)", "(10)", " - Copy", " copy 2", "-3f2b8c1e-7a4d-4e6b-9c0a-5d1e2f3a4b5c"});
        RC_ASSERT(is_spelling_of("Lab-3" + suffixes + ".C", "lab-3.c"));
        RC_ASSERT(is_spelling_of("lab-3" + suffixes + ".c.txt", "lab-3.c"));
        RC_ASSERT(!is_spelling_of("lab-4" + suffixes + ".c", "lab-3.c"));
        RC_ASSERT(!is_spelling_of("lab-3" + suffixes + ".h", "lab-3.c"));
    });
}

TEST(Names, OnlyWhatAReadingCouldUseIsNeeded) {
    const Suite suite = suite_with({.wanted = {.required = {"main.c", "data"}, .optional = {"*.csv"}}});
    for (const char* path : {"a/Main-1.C", "a/x.py", "a/hw.zip", "a/homework", "a/data/x.png", "a/x.CSV"}) {
        EXPECT_TRUE(may_be_needed(suite, path)) << path;
    }
    for (const char* path : {"a/demo.mp4", "a/main.o", "a/node_modules/x.js", "a/.git/HEAD"}) {
        EXPECT_FALSE(may_be_needed(suite, path)) << path;
    }
}

TEST(Matching, ACleanSubmissionHasOneReadingAndNothingToSay) {
    for (const Submission& clean :
         {match({"*.c", "*.h"}, {{"main.c", "#include \"u.h\"\nint main() {}"}, {"u.h", ""}, {"u.c", ""}}),
          match({"*.py"}, {{"main.py", "import u"}, {"u.py", ""}, {"report.pdf", ""}}),
          match({"Main.java"}, {{"Main.java", ""}})}) {
        EXPECT_EQ(readings(clean).size(), 1);
        EXPECT_THAT(first(clean).findings.all(), IsEmpty());
        EXPECT_EQ(first(clean).entry_points.size(), 1);
    }
}

TEST(Matching, AHelperGetsTheNameByWhichItIsImported) {
    EXPECT_THAT(readings(match({"*.py"}, {{"hw-1.py", "import util"}, {"Util (2).py", ""}})),
                ElementsAre("hw-1.py util.py=Util (2).py"));
    EXPECT_THAT(readings(match({"main.c", "util.h"}, {{"main.c", "#include \"Util.h\""}, {"Util.h", ""}})),
                ElementsAre("Util.h main.c util.h=Util.h"));
}

TEST(Matching, AnImportedFileComesAlongButHidesALibraryOnlyWhereItDidSoAsHandedIn) {
    const Texts texts{{"main.py", "import a, random, json"},
                      {"a.py", "import b"},
                      {"b.py", ""},
                      {"random.py", ""},
                      {"lab1/json.py", ""}};
    EXPECT_THAT(readings(match({"main.py"}, texts)), ElementsAre("a.py b.py main.py random.py"));
    const Submission driven = match_in(suite_with_driver("main.py"), texts);
    EXPECT_THAT(readings(driven), ElementsAre("a.py b.py main.py"));
}

TEST(Matching, NothingOfTheStudentsTakesThePlaceOfTheInstructorsDriverOrModule) {
    const Texts texts{{"stats.py", "import driver"}, {"main.py", "print('ok')"}, {"driver/__init__.py", ""}};
    const Submission submission = match_in(suite_with_driver("**/*.py"), texts);
    EXPECT_EQ(readings(submission).at(0), "main.py stats.py");
    EXPECT_THAT(first(submission).entry_points, ElementsAre("driver.py"));
}

TEST(Matching, AStudentsOwnTestIsNeverTheProgramAndAnyOtherRivalIsAGuess) {
    const std::string calc = "if __name__ == '__main__': pass";
    const Submission tested = match({"*.py"}, {{"calc.py", calc}, {"mytests.py", "import calc"}});
    EXPECT_THAT(first(tested).entry_points, ElementsAre("calc.py"));
    EXPECT_THAT(first(tested).rivals, IsEmpty());

    const Texts shown{{"calc.py", calc}, {"demo.py", "import calc"}};
    EXPECT_THAT(first(match({"*.py"}, shown)).rivals, ElementsAre("demo.py", "calc.py"));
    const Submission ruled = match({"*.py"}, shown, {.renames = {{"calc.py", "calc.py"}}});
    EXPECT_THAT(first(ruled).entry_points, ElementsAre("calc.py"));
    EXPECT_THAT(first(ruled).rivals, IsEmpty());
}

TEST(Matching, WorkThatImportsFromAboveKeepsItsFolders) {
    EXPECT_THAT(readings(match({"sum.js"}, {{"src/sum.js", "require('../lib/h')"}, {"lib/h.js", ""}})),
                ElementsAre("lib/h.js src/sum.js"));
}

TEST(Matching, AFolderIsNoPackageForSharingItsNameWithAnImport) {
    EXPECT_THAT(readings(match({"a.py"}, {{"Counter/a.py", "from collections import Counter"}})),
                ElementsAre("a.py=Counter/a.py"));
}

TEST(Matching, ASourceThatIsIncludedNeedNotBeCompiledApart) {
    const Submission submission = match({"*.c"}, {{"main.c", "#include \"add.c\"\nmain("}, {"add.c", ""}});
    EXPECT_THAT(submission.programs[0].readings.at(1).only_included, ElementsAre("add.c"));
}

TEST(Matching, AFileThatTheWorkNamesIsAGuessUntilARulingBringsItAlong) {
    const Texts texts{{"sum.sh", "# See notes.txt\nawk -f add.awk"}, {"add.awk", ""}, {"notes.txt", ""}};
    EXPECT_THAT(first(match({"sum.sh"}, texts)).findings.texts(),
                ElementsAre(HasSubstr("take add.awk as add.awk")));
    const Submission ruled = match({"sum.sh"}, texts, {.renames = {{"add.awk", "add.awk"}}});
    EXPECT_THAT(readings(ruled), ElementsAre("add.awk sum.sh"));
    EXPECT_THAT(doubts(ruled), IsEmpty());
}

TEST(Matching, NoReadingDropsAFileThatStaffHaveNamed) {
    EXPECT_THAT(readings(match({"*.c"}, {{"v1/main.c", "1"}, {"v2/main.c", "2"}},
                               {.renames = {{"v2/main.c", "main.c"}}})),
                ElementsAre("main.c=v2/main.c"));
}

TEST(Matching, AGlobTakesSourcesSavedAsTextOnlyIfItHasNoOthers) {
    EXPECT_THAT(readings(match({"*.c"}, {{"x/hw.c.txt", ""}, {"notes.txt", ""}})),
                ElementsAre("hw.c=x/hw.c.txt"));
    EXPECT_THAT(readings(match({"*.c"}, {{"hw.c", ""}, {"old.c.txt", ""}})), ElementsAre("hw.c"));
}

TEST(Matching, APackageKeepsItsFolder) {
    const Texts texts{{"hw/calc/main.py", "from calc.u import n"}, {"hw/calc/u.py", ""}};
    EXPECT_EQ(readings(match({"*.py"}, texts)).at(0), "calc/main.py=hw/calc/main.py calc/u.py=hw/calc/u.py");
}

TEST(Matching, TheWorkIsPreferredToABuildScriptOrABackup) {
    EXPECT_EQ(readings(match({"*.sh"}, {{"build.sh", ""}, {"src/hw.sh", "1"}})).at(0), "hw.sh=src/hw.sh");
    EXPECT_EQ(readings(match({"*.sh"}, {{"hw.sh", "1"}, {"old/main.sh", ""}})).at(0), "hw.sh");
    EXPECT_EQ(readings(match({"a.c"}, {{"backup/a.c", "1"}, {"x/y/a.c", "2"}})).at(0), "a.c=x/y/a.c");
}

TEST(Matching, AStrayFileAboveTheWorkGivesWayUnlessItImportsTheWork) {
    EXPECT_EQ(readings(match({"*.py"}, {{"x.py", "1"}, {"hw/main.py", "1"}})).at(0), "main.py=hw/main.py");
    EXPECT_EQ(readings(match({"*.py"}, {{"x.py", "import hw.main"}, {"hw/main.py", "1"}})).at(0),
              "hw/main.py x.py");
}

TEST(Matching, AGlobsFilesGetTheNamesThatTheInstructorsMakefileAsksFor) {
    const Suite suite =
        suite_with({.files = {{.name = "Makefile", .source = "rules"}}, .wanted = {.required = {"*.c"}}});
    EXPECT_EQ(readings(match_in(suite, {{"rules", "main: a.c b.o"}, {"A.c", ""}, {"b-1.c", ""}})).at(0),
              "a.c=A.c b.c=b-1.c");
}

TEST(Matching, RepairsThatABuildCanShowTheNeedForComeAfterTheWorkAsHandedIn) {
    EXPECT_THAT(readings(match({"*.java"}, {{"Hw-1.java", "public final class Hw {}"}})),
                ElementsAre("Hw-1.java", "Hw.java=Hw-1.java"));
    EXPECT_THAT(readings(match({"*.py"}, {{"main.py", "1"}, {"x.py", "2"}})),
                ElementsAre("main.py x.py", "main.py"));
    const Submission marked = match({"A.java"}, {{"A.java", "\xef\xbb\xbf"}});
    EXPECT_THAT(first(marked).files.at(0).repairs, IsEmpty());
    EXPECT_THAT(marked.programs[0].readings.at(1).files.at(0).repairs, ElementsAre(Repair::bom));
}

TEST(Matching, AScriptThatIsRunGetsItsExecuteBitAndLineEnds) {
    const Suite suite =
        suite_with({.wanted = {.required = {"go"}}, .run = CommandLine{.words = {Template("./go")}}});
    EXPECT_THAT(first(match_in(suite, {{"go", "#!/bin/sh\r\n"}})).files.at(0).repairs,
                ElementsAre(Repair::crlf, Repair::execute_bit));
}

TEST(Matching, WhatCouldBeTheCauseOfALowScoreIsADoubt) {
    EXPECT_THAT(doubts(match({"a.c"}, {{"a.c", ""}, {"b.py", "1"}})), ElementsAre(Kind::unexplained));
    EXPECT_THAT(doubts(match({"a.c"}, {{"a.c", "caf\xe9"}})), ElementsAre(Kind::unexplained));
    EXPECT_THAT(doubts(match({"a.py"}, {{"a.py", "open('w.csv')"}, {"w.csv", ""}})),
                ElementsAre(Kind::guess));
    EXPECT_THAT(doubts(match({"a.c"}, {{"a.c", "main("}, {"a_final.c", "main()"}})),
                ElementsAre(Kind::guess));
    EXPECT_THAT(doubts(match({"a.py"}, {{"a.py", ""}, {"test_a.py", "import a"}, {".x.js", "1"}})),
                IsEmpty());
    EXPECT_THAT(doubts(match({"a.c"}, {{"a.c", "1"}, {"a-1.c", "2"}})), ElementsAre(Kind::guess));
    EXPECT_THAT(doubts(match({"a.c"}, {{"a.c", "1"}, {"a-1.c", "1"}, {"notes.pdf", ""}})), IsEmpty());
    EXPECT_THAT(doubts(match({"*.py"}, {{"a.py", "import b"}}, {.superseded = {{.path = "b.py"}}})),
                ElementsAre(Kind::guess));
    EXPECT_THAT(doubts(match({"*.py"}, {{"a.py", ""}}, {.superseded = {{.path = "a.py"}}})), IsEmpty());
}

TEST(Matching, AStrayMainBesideTheInstructorsDriverIsADoubt) {
    const Suite suite =
        suite_with({.files = {{.name = "driver.py", .source = "own"}}, .wanted = {.required = {"*.py"}}});
    EXPECT_THAT(doubts(match_in(suite, {{"own", "import hw"}, {"hw.py", "1"}})), IsEmpty());
    EXPECT_THAT(doubts(match_in(suite, {{"own", "import hw"}, {"hw.py", "1"}, {"main.py", "1"}})),
                ElementsAre(Kind::unexplained));
}

TEST(Matching, AMissingFileIsReviewedOnlyIfSomethingCouldBeIt) {
    EXPECT_EQ(match({"a.c"}, {{"essay.pdf", ""}}).programs[0].state, Materials::State::absent);
    EXPECT_EQ(match({"a.c"}, {{"README.txt", "x"}}).programs[0].state, Materials::State::absent);
    EXPECT_TRUE(match({"a.c"}, {{"hw1.txt", "x"}}).findings.holds_grade());
    EXPECT_TRUE(match({"a.c"}, {}, {.superseded = {{.path = "hw.zip"}}}).findings.holds_grade());
    const Submission littered{.files = {{.path = ".vscode", .fate = SubmittedFile::Fate::litter}}};
    EXPECT_TRUE(match({"a.c"}, {}, {.submission = littered}).findings.holds_grade());
    EXPECT_TRUE(match({"a.c"}, {}, {.items = {{.path = "text.html", .is_online_entry = true}}})
                    .findings.holds_grade());
    EXPECT_THAT(match({"stats.c"}, {{"a.py", ""}, {"hw3.c", ""}}).findings.reviews(),
                ElementsAre(HasSubstr("\"take hw3.c as stats.c\"")));
}

TEST(Matching, ARulingNamesAFileAndSettlesTheDoubtsAboutItsKind) {
    const Texts texts{{"x/hw3.c", "1"}, {"stats.c", "2"}};
    const Submission ruled = match({"stats.c"}, texts, {.renames = {{"hw3.c", "stats.c"}}});
    EXPECT_EQ(readings(ruled).at(0), "stats.c=x/hw3.c");
    EXPECT_THAT(doubts(ruled), IsEmpty());
    EXPECT_THAT(ruled.files, Contains(SubmittedFile{"x/hw3.c", SubmittedFile::Fate::renamed, "stats.c"}));
    EXPECT_THAT(
        readings(match({"a.c"}, {},
                       {.superseded = {{.path = "a.c", .source = "old"}}, .renames = {{"a.c", "a.c"}}})),
        ElementsAre("a.c=old"));
    for (const Rename& bad : {Rename{"hw4.c", "stats.c"}, {"hw3.c", "stat.c"}, {"hw3.c", "../stats.c"}}) {
        EXPECT_THROW(match({"stats.c"}, texts, {.renames = {bad}}), std::invalid_argument) << bad.name;
    }
}

TEST(Matching, AnyListingHasAFateForEachFileAndFewSafeReadings) {
    for_all([] {
        const auto pick = [](const Names& choices) { return *rc::gen::elementOf(choices); };
        Texts texts;
        for (int left = *rc::gen::inRange(0, 8); left > 0; --left) {
            const std::string path = pick({"", "src/", "Src/lib/", "old/", "main/"}) +
                                     pick({"main", "Util", "__init__", "."}) + pick({"", "", "-1", " (2)"}) +
                                     pick({".c", ".h", ".py", ".PY", ".java", ".txt"});
            texts[path] = pick({"", "import util, src", "from . import lib", "#include \"util.h\"\nmain(",
                                "package lib;", "\xff"});
        }
        const Names wanted{pick({"main.c", "*.py", "**", "src", "src/*.c", "**/*.java"}),
                           pick({"*", "util.h", "main.py"})};
        const Submission submission = match(wanted, texts);
        const Materials& materials = submission.programs.front();
        RC_ASSERT(submission.files.size() == texts.size());
        RC_ASSERT(materials.readings.size() <= most_readings);
        RC_ASSERT(materials.readings.empty() == (materials.state != Materials::State::found));
        RC_ASSERT(submission.findings.holds_grade() == (materials.state == Materials::State::unclear));
        for (const Reading& reading : materials.readings) {
            for (const TakenFile& file : reading.files) {
                RC_ASSERT(clean_path(file.name) == file.name && !file.name.starts_with('/'));
                RC_ASSERT(submission.files.at(file.index).path == file.source.native());
            }
        }
    });
}

} // namespace
} // namespace usbox::testing

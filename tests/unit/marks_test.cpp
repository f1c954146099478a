// Hand marks and adjustments, for classes on paper. Each main.sh earns the points that it holds, out of 10.

#include "harness/text/formulas.hpp"
#include "harness/text/pattern.hpp"
#include "reports/feedback_text.hpp"
#include "reports/marks_csv.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

constexpr const char* pair_roster = "id,name,group\nann,Ann A,\nbob,Bob B,pair\ncyd,Cyd C,pair\ndee,Dee D,\n";

class Marking : public ::testing::Test {
protected:
    PaperGrades grade(const std::string& marks) {
        if (!marks.empty()) {
            terms.marks = {"marks.csv", marks};
        }
        const auto judge = [&](RawSubmission raw, const Files& texts) {
            Sheet sheet = judge_by_text(std::move(raw), texts);
            for (const ManualEntry& entry : terms.manual_entries) {
                TestResult& result = sheet.tests.emplace_back();
                result.name = entry.name;
                result.stake = entry.most;
                result.is_manual = true;
            }
            return sheet;
        };
        return grade_on_paper(download, terms, judge);
    }
    std::string scores(const std::string& marks) { return grade(marks).scores(); }
    void rule(const std::string& overrides) { terms.overrides = {"overrides.csv", overrides}; }
    void pair_up() { terms.roster = {"roster.csv", pair_roster}; }

    Files download{{"ann/main.sh", "10"}, {"bob/main.sh", "4"}};
    Terms terms{.manual_entries = {{"design", {5}}}};
};

TEST_F(Marking, AMissingMarkHoldsThatGradeAndAZeroDoesNot) {
    EXPECT_EQ(scores(""), "ann=? bob=?");
    const PaperGrades grades = grade("id,design,design comment\nann,0,\nbob,,Look again\n");
    EXPECT_EQ(grades.scores(), "ann=10 bob=?");
    EXPECT_THAT(grades.said(), HasSubstr("bob: staff have yet to mark \"design\""));
    EXPECT_EQ(grades.report.sheets[1].grade.max_score, 15);
}

TEST_F(Marking, AnEntryOutOfZeroIsOnlyAPlaceForAComment) {
    terms.manual_entries = {{"overall", {0}}};
    const PaperGrades grades = grade("id,overall comment\nann,Well done\n");
    EXPECT_EQ(grades.scores(), "ann=10 bob=4");
    EXPECT_EQ(grades.report.sheets[0].marks[0].message, "Well done");
}

TEST_F(Marking, ATableIsReadAsSpreadsheetsSaveIt) {
    const PaperGrades grades =
        grade("\xef\xbb\xbfID;Design;Design_Comment\r\n\r\nANN;2,5;\"'-a\r\nb\"\r\nbob; 5.00 ;\r\n");
    EXPECT_EQ(grades.scores(), "ann=12.5 bob=9");
    EXPECT_EQ(grades.report.sheets[0].marks[0].message, "-a\nb");
}

TEST_F(Marking, ACommentKeepsItsJoinersButNoControlCharacters) {
    const Report report = grade("id,design comment\nann,\u0645\u200c\u06cc\x1b\u200d.").report;
    EXPECT_EQ(report.sheets[0].marks[0].message, "\u0645\u200c\u06cc\\x1b\u200d.");
}

TEST_F(Marking, EachFaultIsRefusedWithItsPlace) {
    pair_up();
    for (const auto& [marks, error] : std::map<std::string, std::string>{
             {"id,design\nann,5.5",
              "marks.csv:2:5: error: the mark 5.5 is above the 5 that \"design\" is out of"},
             {"id,design\nann,-1", "expected a mark such as 7.5, but found \"-1\""},
             {"id,design\nann,4/5", "expected a mark such as 7.5"},
             {"id,design\nann,2,5", "this cell has no column"},
             {"id,desing\nann,1", R"(unknown column "desing"; did you mean "design"?)"},
             {"id,design\nanne,1", R"(has the id "anne"; did you mean "ann"?)"},
             {"id,design\nann,1\nAnn,2", "marks.csv:3:1: error: the id \"Ann\" is repeated"},
             {"id,name,design\nann,Bob B,1", R"(is "Ann A"'s, not "Bob B"'s)"},
             {"id,design\n,1", "this row has no id"},
             {"name,design\nAnn A,1", "there is no id column"},
             {"id,design comment\nann,caf\xe9", "not in UTF-8"}}) {
        EXPECT_THAT(scores(marks), HasSubstr(error));
    }
}

TEST_F(Marking, BlankRowsMayNameAnyone) {
    EXPECT_EQ(scores("id,design\ngone,\nann,\nann,1\nbob,2\n"), "ann=11 bob=6");
}

TEST_F(Marking, MarksNeedManualEntriesWhoseColumnsDiffer) {
    terms.manual_entries = {{"Q1.1", {1}}, {"q11", {1}}};
    EXPECT_THAT(scores(""), HasSubstr("the columns \"Q1.1\" and \"q11\", which count as the same"));
    terms.manual_entries.clear();
    EXPECT_THAT(scores("id,design\nann,1"), HasSubstr("the suite has no entry with `manual: true`"));
}

TEST_F(Marking, AMemberHasTheirOwnMarkOrTheGroupsOrThatOfWhoeverHandedIn) {
    pair_up();
    EXPECT_EQ(scores("id,design\npair,3"), "ann=? bob=7 cyd=7");
    EXPECT_EQ(scores("id,design\nbob,2"), "ann=? bob=6 cyd=6");
    EXPECT_EQ(scores("id,design\npair,3\nbob,2"), "ann=? bob=6 cyd=7");
    EXPECT_EQ(scores("id,design\ncyd,1"), "ann=? bob=? cyd=5");
}

TEST_F(Marking, AMemberReadsTheCommentBesideTheirMarkAndNoPartnersOwn) {
    pair_up();
    const Report report = grade("id,design,design comment\npair,3,Both\nbob,,Only Bob\n").report;
    EXPECT_EQ(report.sheets[1].marks[0].message, "Both\nOnly Bob");
    EXPECT_EQ(report.sheets[2].marks[0].message, "Both");
}

TEST_F(Marking, AnUploadUnderTheGroupsNameIsMarkedByTheRowOfTheBlankTable) {
    pair_up();
    download = {{"Pair./main.sh", "4"}};
    EXPECT_THAT(blank_marks(grade("").report).ids, ElementsAre("Pair."));
    EXPECT_EQ(scores("id,design\nPair.,1"), "Pair.=5 bob=5 cyd=5");
}

TEST_F(Marking, AMarkForSomeoneWhoHandedInNothingGivesNoGradeAndIsNoted) {
    pair_up();
    const PaperGrades grades = grade("id,design\nann,1\npair,1\ndee,5");
    EXPECT_EQ(grades.scores(), "ann=11 bob=5 cyd=5");
    EXPECT_THAT(grades.said(),
                HasSubstr("until they hand something in or the overrides give them a score: dee"));
}

TEST_F(Marking, TheBlankTableHasARowForEachWorkAndReadsBack) {
    pair_up();
    const std::string blank = blank_marks(grade("").report).csv;
    EXPECT_EQ(blank, "\xef\xbb\xbfid,name,design,design comment\r\nann,Ann A,,\r\npair,Bob B + Cyd C,,\r\n");
    EXPECT_EQ(scores(blank), "ann=? bob=? cyd=?");
}

TEST_F(Marking, AScoreSettlesAMissingMarkButAMarkSettlesNoReview) {
    download["eve/other.sh"] = "4";
    rule("id,score\nann,9");
    EXPECT_EQ(scores("id,design\nbob,1\neve,5"), "ann=9 bob=5 eve=?");
}

TEST_F(Marking, LatenessTakesItsShareOfTheMarksButNotOfTheAdjustment) {
    terms.due = parse_local_time("2027-01-15 23:59");
    terms.late = LatePolicy{.penalty = {1, 2}};
    rule("id,submitted,adjust\nann,2027-01-16 10:00,+2\nbob,2027-01-15 10:00,\"\u22120,5\"\n");
    const PaperGrades grades = grade("id,design\nann,4\nbob,0");
    EXPECT_EQ(grades.scores(), "ann=9 bob=3.5");
    EXPECT_THAT(feedback_text(feedback_for(grades.report, grades.report.sheets[0])), HasSubstr(R"(
    Tests              10 of 10
    Marked by hand     4 of 5
    Before lateness    14
    Lateness           -7
    Adjusted by staff  +2
    Score              9 of 15
)"));
}

TEST_F(Marking, AnAdjustmentIsPersonalOrTheGroupsAndStopsAtZero) {
    terms.manual_entries.clear();
    pair_up();
    rule("id,adjust\nann,-99\npair,1\ncyd,2");
    EXPECT_EQ(scores(""), "ann=0 bob=5 cyd=7");
    rule("id,score,adjust\npair,8,\ncyd,,-1");
    EXPECT_EQ(scores(""), "ann=10 bob=8 cyd=7");
    rule("id,score,adjust\npair,,1\ncyd,3,");
    EXPECT_EQ(scores(""), "ann=10 bob=5 cyd=3");
}

TEST_F(Marking, AnAdjustmentSettlesNothingAndCannotStandBesideAScore) {
    rule("id,adjust\nann,1");
    EXPECT_EQ(scores(""), "ann=? bob=?");
    rule("id,score,adjust\nann,1,1");
    EXPECT_THAT(scores(""), HasSubstr("overrides.csv:2:7: error: a score is final"));
    rule("id,adjust\nann,--1");
    EXPECT_THAT(scores(""), HasSubstr("expected points such as 2 or -1.5"));
}

TEST_F(Marking, TheSumAddsUpWhereAnAdjustmentStopsAtZero) {
    rule("id,adjust\nbob,-9");
    const PaperGrades grades = grade("id,design\nann,4\nbob,1");
    EXPECT_THAT(feedback_text(feedback_for(grades.report, grades.report.sheets[1])),
                HasSubstr("Adjusted by staff (-9, stopping at 0)  -5\n"));
}

TEST_F(Marking, ANumberThatASpreadsheetComputedIsRounded) {
    EXPECT_EQ(scores("id,design\nann,3.33333333333333\nbob,5.00000000000001"), "ann=13.33 bob=9");
    rule("id,score,adjust\nann,\"6,66666666666667\",\nbob,,-0.99999999999999");
    EXPECT_EQ(scores(""), "ann=6.67 bob=8");
    EXPECT_THAT(scores("id,design\nann,3.3333333333x"), HasSubstr("expected a mark"));
}

TEST_F(Marking, AScoreThatStaffSetIsNotSaidToHaveAPenalty) {
    terms.due = parse_local_time("2027-01-15 23:59");
    terms.late = LatePolicy{.penalty = {1, 2}};
    rule("id,submitted,score\nann,2027-01-16 10:00,9");
    EXPECT_THAT(grade("").said(), AllOf(HasSubstr("late by 10h"), Not(HasSubstr("% off"))));
}

TEST_F(Marking, ATimeInTheWrongYearIsRefused) {
    terms.due = parse_local_time("2027-01-01 23:59");
    for (const std::string time : {"2072-01-01 08:00", "2026-01-02 08:00"}) {
        rule("id,submitted\nann," + time);
        EXPECT_THAT(scores(""),
                    HasSubstr("overrides.csv:2:5: error: \"" + time + "\" is more than 300 days"));
    }
    rule("id,submitted,extension\nann,2028-01-02 08:00,365d");
    EXPECT_EQ(scores("id,design\nann,0\nbob,0"), "ann=10 bob=4");
}

TEST_F(Marking, AGroupsOwnUploadWaitsOnlyForItsMembersMarks) {
    pair_up();
    download = {{"pair/main.sh", "4"}};
    EXPECT_EQ(scores("id,design\nbob,1"), "pair=? bob=5 cyd=?");
    const PaperGrades grades = grade("id,design\nbob,1\ncyd,2");
    EXPECT_EQ(grades.scores(), "pair=4 bob=5 cyd=6");
    EXPECT_THAT(grades.said(), AllOf(HasSubstr("leaves their marks out"), Not(HasSubstr("yet to mark"))));
}

TEST_F(Marking, MoodlesWorksheetGetsNoGradeAboveItsMaximum) {
    terms.manual_entries.clear();
    download = {{"Ann Lee_11_assignsubmission_file/main.sh", "10"}};
    terms.gradebook = {"worksheet.csv",
                       "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,Ann Lee,,10.00\n"};
    rule("id,adjust\n11,2");
    const PaperGrades grades = grade("");
    EXPECT_EQ(grades.scores(), "11=12");
    EXPECT_THAT(grades.gradebook, HasSubstr("Ann Lee,10,10.00"));
    EXPECT_THAT(grades.said(), HasSubstr("the worksheet has the maximum: 11 (earned 12)"));
}

TEST(FormulaGuards, LeaveNoFormulaAndGiveTheTextBack) {
    const Pattern formula(R"((?:\A|;)[ \n"]*[=+@-])");
    for_all([&] {
        const std::string text = text_from({"=", "+", "-", "@", "'", ";", " ", "\"", "\n", "a"});
        RC_ASSERT(!formula.found_in(guard_formulas(text)));
        RC_ASSERT(unguard_formulas(guard_formulas(text)) == text);
    });
}

} // namespace
} // namespace usbox::testing

// Whose folder feedback goes back in, the worksheet's comments, and copied work.

#include "harness/course/copies.hpp"
#include "harness/course/hand_back.hpp"
#include "harness/workflow/graded_files.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox::testing {
namespace {

std::optional<TableFile> table(const std::string& bytes) {
    return TableFile{.name = "table", .bytes = bytes};
}

std::optional<TableFile> worksheet(const std::string& rows) {
    return table("Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission),"
                 "Last modified (grade),Feedback comments\n" +
                 rows);
}

std::vector<std::string> folders(const PaperGrades& grades) {
    std::vector<std::string> all;
    for (const Sheet& sheet : grades.report.sheets) {
        if (!sheet.lms_folder.empty()) {
            all.push_back(sheet.id + "=" + sheet.lms_folder);
        }
    }
    return all;
}

TEST(HandBack, ATeamsFeedbackGoesToEachMembersNumberAndNotToTheTeams) {
    const PaperGrades grades =
        grade_on_paper({{"Red Pandas_3_assignsubmission_file/main.sh", "10"}},
                       {.gradebook = worksheet("Participant 1,Ann Lee,Red Pandas,,10,-,-,\n"
                                               "Participant 2,Bo_3_x/y,Red Pandas,,10,-,-,\n"
                                               "Participant 3,Cy Young,Owls,,10,-,-,\n")});
    EXPECT_THAT(folders(grades),
                ElementsAre("1=Ann Lee_1_assignsubmission_file", "2=Bo 3 x y_2_assignsubmission_file"));
}

TEST(HandBack, WithoutTheWorksheetANumberThatMayBeATeamsIsNotUsed) {
    const std::pair<std::string, std::string> ann{"Ann Lee_1_assignsubmission_file_/main.sh", "10"};
    EXPECT_THAT(folders(grade_on_paper({ann}, {})), ElementsAre("1=Ann Lee_1_assignsubmission_file_"));
    EXPECT_THAT(grade_on_paper({ann}, {}).said(), HasSubstr("if they are teams'"));
    for (const char* team : {"Team Rocket_2", "Owls_2", "Lab 4_2", "Default group"}) {
        const PaperGrades grades =
            grade_on_paper({ann, {fmt::format("{}_assignsubmission_file_/main.sh", team), "5"}}, {});
        EXPECT_THAT(folders(grades), IsEmpty()) << team;
        EXPECT_THAT(grades.said(), HasSubstr("only Moodle's worksheet"));
    }
}

TEST(HandBack, BrightspaceGetsTheLatestAttemptsOwnFolder) {
    const PaperGrades grades = grade_on_paper({{"1-7 - Ann Lee - Jan 14, 2027 905 AM/main.sh", "5"},
                                               {"1-7 - Ann Lee - Jan 15, 2027 905 AM/main.sh", "10"},
                                               {"2-7 - Bo Kim - Jan 15, 2027 905 AM/other.sh", "10"}},
                                              {});
    EXPECT_THAT(folders(grades), ElementsAre("1=1-7 - Ann Lee - Jan 15, 2027 905 AM"));
    EXPECT_THAT(grades.said(), HasSubstr("waiting for review, so not in feedback.zip: 2\n"));
}

TEST(HandBack, NothingPersonalGoesInAFolderThatAGroupMaySee) {
    const Files download{{"1-7 - Ann Lee - Jan 15, 2027 905 AM/main.sh", "10"}};
    Terms terms{.roster = table("id,group\n1,a\n2,a\n")};
    EXPECT_THAT(folders(grade_on_paper(download, terms)), ElementsAre(StartsWith("1=1-7")));
    EXPECT_THAT(folders(grade_on_paper(download, {.roster = table("id,group,late_days\n1,a,\n")})),
                ElementsAre(StartsWith("1=1-7")));
    EXPECT_THAT(folders(grade_on_paper(download, {.roster = table("id,group,late_days\n1,a,1\n")})),
                IsEmpty());
    terms.overrides = table("id,note\n1,Get well soon.\n");
    EXPECT_THAT(folders(grade_on_paper(download, terms)), IsEmpty());
}

TEST(HandBack, OtherDownloadsHaveNoFoldersAndNoNotesAboutThem) {
    const PaperGrades grades = grade_on_paper({{"leeann_101_901_main.sh", "10"}}, {});
    EXPECT_THAT(folders(grades), IsEmpty());
    EXPECT_THAT(grades.said(), Not(HasSubstr("feedback.zip")));
}

TEST(HandBack, TheWorksheetsCommentReplacesOnlyItsLike) {
    const std::string earlier = "Score: 1 out of 10 (marked late). The feedback files have the details.";
    const PaperGrades grades =
        grade_on_paper({{"Ann Lee_1_assignsubmission_file/main.sh", "7.5"},
                        {"Bo Kim_2_assignsubmission_file/main.sh", "5"},
                        {"Cy Young_3_assignsubmission_file/other.sh", "5"}},
                       {.gradebook = worksheet(fmt::format("Participant 1,Ann Lee,,,10,-,-,{0}\n"
                                                           "Participant 2,Bo Kim,,,10,-,-,{0} See me.\n"
                                                           "Participant 3,Cy Young,,,10,-,-,\n",
                                                           earlier))});
    EXPECT_THAT(grades.gradebook,
                AllOf(HasSubstr("7.5,10,-,-,Score: 7.5 out of 10. The feedback files have the details.\n"),
                      HasSubstr(earlier + " See me.\n"), HasSubstr("Cy Young,,,10,-,-,\n")));
}

// Each submission is some files, and each of those is a letter. Capitals are short files.
Report copies_among(const std::vector<std::string>& works,
                    const std::map<std::size_t, std::size_t>& groups = {}) {
    Enrolment enrolment;
    Report report;
    for (std::size_t index = 0; index < works.size(); ++index) {
        enrolment.handins.push_back({.student = index});
        enrolment.students.emplace_back();
        if (groups.contains(index)) {
            enrolment.students.back().group = groups.at(index);
        }
        report.sheets.push_back({.id = std::to_string(index)});
        for (const char letter : works[index]) {
            report.sheets.back().files.push_back(
                {.path = {letter}, .bare_digest = {letter}, .bare_size = letter < 'a' ? 90U : 400U});
        }
    }
    name_copies(enrolment, false, report);
    return report;
}

TEST(Copies, AreNamedToStaffOnlyAndHoldNoGrade) {
    const Report report = copies_among({"ab", "a", "ba"});
    EXPECT_THAT(report.notes, ElementsAre("identical but for white space: 0, 2"));
    EXPECT_THAT(report.sheets[0].findings.notes(), ElementsAre(HasSubstr("to the work of 2")));
    EXPECT_THAT(report.sheets[0].findings.for_student().all(), IsEmpty());
    EXPECT_FALSE(report.sheets[0].findings.holds_grade());
}

TEST(Copies, ShortWorkIsNone) {
    EXPECT_THAT(copies_among({"AB", "AB", "", ""}).notes, IsEmpty());
    EXPECT_THAT(copies_among({"ABC", "ABC"}).notes, ElementsAre(HasSubstr("0, 1")));
}

TEST(Copies, AFileThatMostHaveIsStarterCode) {
    EXPECT_THAT(copies_among({"s", "s", "sA", "sA", "sb", "b"}).notes,
                ElementsAre(HasSubstr("5 of 6 submissions have the same \"s\""), HasSubstr("space: 4, 5")));
}

TEST(Copies, MembersOfOneGroupAreNamedOnlyWithAnOutsider) {
    EXPECT_THAT(copies_among({"a", "a"}, {{0, 7}, {1, 7}}).notes, IsEmpty());
    EXPECT_THAT(copies_among({"a", "a", "a"}, {{0, 7}, {1, 7}, {2, 8}}).notes,
                ElementsAre(HasSubstr("0, 1, 2")));
}

TEST(Copies, ALargeClusterNamesOnlyAFewOnEachSheet) {
    std::vector<std::string> works(100, "a");
    works.resize(200, "A");
    EXPECT_THAT(copies_among(works).sheets[1].findings.notes(),
                ElementsAre(HasSubstr("of 0, 2, 3, 4, 5, and 94 more")));
}

TEST(Copies, WhiteSpaceAndAByteOrderMarkChangeNothing) {
    for_all([] {
        const std::string left = text_from({"int", "x", "é", ";"});
        const std::string right = text_from({"{", "}", "1"});
        const std::string spaces = text_from({" ", "\t", "\r\n", "\n", "\f"});
        RC_ASSERT(bare_text("\xef\xbb\xbf" + left + spaces + right + spaces) == left + right);
    });
}

} // namespace
} // namespace usbox::testing

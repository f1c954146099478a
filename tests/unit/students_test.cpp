// Resolving students, and settling their grades.

#include "harness/course/suspect_tests.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

struct Tables {
    std::string roster;
    std::string overrides;
    std::string gradebook;
};

// It is due on the 15th, and lateness costs a fifth.
PaperGrades grade(const Files& download, const Tables& tables = {}) {
    const auto file = [](const char* name, const std::string& bytes) {
        return bytes.empty() ? std::nullopt : std::optional(TableFile{.name = name, .bytes = bytes});
    };
    return grade_on_paper(download, {.due = parse_local_time("2027-01-15 23:59"),
                                     .late = LatePolicy{.penalty = {.numerator = 1, .denominator = 5}},
                                     .roster = file("roster", tables.roster),
                                     .overrides = file("overrides", tables.overrides),
                                     .gradebook = file("gradebook", tables.gradebook)});
}

std::string timed(const std::string& user, int day, const std::string& file = "main.sh") {
    return fmt::format("HW_{}_attempt_2027-01-{}-10-00-00_{}", user, day, file);
}

std::string brightspace(int id, const std::string& name, const std::string& time = "Jan 15, 2027 905 AM") {
    return fmt::format("{}-7 - {} - {}/main.sh", id, name, time);
}

Files ann_and_bo() {
    return {{"Ann Lee_1_assignsubmission_file/main.sh", "10"},
            {"Bo Lee_2_assignsubmission_file/main.sh", "5"}};
}

TEST(Students, AContradictionIsRefusedWithItsRow) {
    const std::vector<std::pair<Tables, std::string>> cases{
        {{.roster = "id,name\n1,Ann\n01,Ann\n"}, "roster:3:1: error: the id \"01\" is repeated"},
        {{.roster = "id,gradebook_id\n1,7\n2,7\n"}, "roster:3:3: error: the gradebook_id \"7\" is repeated"},
        {{.roster = "id,group\n1,0\n2,0\n3,1\n"}, "roster:2:1: error: the group 0 could"},
        {{.roster = "id,gruop\n1,a\n"}, "did you mean \"group\""},
        {{.roster = "id,name\n1,Cy Young\n"}, "roster:2:1: error: this id is \"Cy Young\"'s here"},
        {{.roster = "id,name\n1,Bo Lee\n2,Ann Lee\n"}, "roster:2:1: error: this id is \"Bo Lee\"'s here"},
        {{.roster = "id,gradebook_id\n1,2\n2,\n", .gradebook = "ID,hw\n2,\n"}, "gradebook:2:1: error: both"},
        {{.gradebook = "Student,ID,hw\n\"Lee, Bo\",1,\n\"Lee, Ann\",2,\n"},
         "gradebook:2:11: error: this row is"},
        {{.overrides = "id,score\n1,10.5\n"}, "overrides:2:1: error: the score 10.5 is above"},
        {{.overrides = "id,extension\n1,2\n"}, "overrides:2:3: error: the extension 2 has no unit"},
        {{.overrides = "id,extension\n1,2027-01-14\n"}, "overrides:2:3: error: the extension ends at"},
        {{.overrides = "id,name,score\n1,Bo Lee,3\n"}, R"(overrides:2:1: error: the id "1" is "Ann Lee"'s)"},
        {{.roster = "id,gradebook_id\n1,a\n", .overrides = "id,score\n1,3\na,4\n"},
         "overrides:3:1: error: the id"},
        {{.roster = "id,gradebook_id\n1,2\n2,3\n", .overrides = "id,score\n2,3\n"},
         "overrides:2:1: error: the id"},
        {{.roster = "id,group\n3,\n", .overrides = "id,files\n3,a.sh as main.sh\n"},
         "overrides:2:1: error: files"},
        {{.overrides = "id,score\n1,3\n", .gradebook = "ID,hw\n1,EX\n"},
         "overrides:2:1: error: the gradebook has"}};
    for (const auto& [tables, error] : cases) {
        EXPECT_THAT(grade(ann_and_bo(), tables).error, HasSubstr(error));
    }
}

TEST(Students, OtherSpellingsOfANameAndExtraColumnsAreFine) {
    EXPECT_EQ(grade(ann_and_bo(), {.roster = "Section,ID,Name,Grade\nA,1,\"LÉE, Annie M.\",\nA,2,李波,\n"})
                  .scores(),
              "1=10 2=5");
}

TEST(Students, AGroupIsOneHoweverItsNameIsTyped) {
    const std::string roster = "id,group\na,Équipe 1\nb,E\u0301quipe1\nc,équipe 1.\nd,Équipe 11\n";
    EXPECT_EQ(grade({{"a/main.sh", "10"}}, {.roster = roster}).scores(), "a=10 b=10 c=10");
}

TEST(Students, MoodlesWorksheetGivesTheTimes) {
    const std::string worksheet = "ID,名前,hw,最大評点,最終更新（提出）,最終更新（評定）\n"
                                  "参加者1,Ann Lee,,10,2027年 01月 15日 09:05,-\n"
                                  "参加者2,Bo Lee,,10,2027年 01月 16日(土曜日) 09:05,-\n";
    EXPECT_EQ(grade(ann_and_bo(), {.gradebook = worksheet}).scores(), "1=10 2=4");
}

TEST(Students, AnOverrideIsPersonalUnlessItNamesTheGroup) {
    const Files download{{timed("a", 17), "10"}, {timed("z", 14), "10"}};
    const std::string roster = "id,group\na,z\nb,z\nz,n/a\n";
    const auto scores = [&](const std::string& row) {
        return grade(download, {.roster = roster, .overrides = "id,score,extension\n" + row}).scores();
    };
    EXPECT_EQ(scores("a,0,"), "a=0 z=10 b=8");
    EXPECT_EQ(scores("a,,3d"), "a=10 z=10 b=8");
    EXPECT_EQ(scores("b,,3d"), "a=8 z=10 b=10");
    EXPECT_EQ(scores("z,1,"), "a=8 z=1 b=8");
    EXPECT_EQ(scores("group z,1,\nb,2,"), "a=1 z=10 b=2");
}

TEST(Students, AGroupsLatestWorkCountsUnlessItLacksAPartnersFile) {
    const Tables tables{.roster = "id,group\na,g\nb,g\n"};
    EXPECT_EQ(grade({{timed("a", 13), "10"}, {timed("b", 14), "5"}}, tables).scores(), "a=5 b=5");
    EXPECT_EQ(grade({{timed("a", 13), "10"}, {timed("b", 20, "report.pdf"), ""}}, tables).scores(),
              "a=10 b=10");
    const PaperGrades held =
        grade({{timed("a", 13), "10"}, {timed("a", 13, "lib.sh"), ""}, {timed("b", 14), "0"}}, tables);
    EXPECT_EQ(held.scores(), "a=? b=?");
    EXPECT_THAT(held.said(), HasSubstr("lacks \"lib.sh\""));
}

TEST(Students, AMoodleTeamIsFoundByNameInAnyLanguage) {
    const PaperGrades graded = grade(
        {{"2_1_assignsubmission_file/main.sh", "10"}, {"Rot Weiß_2_assignsubmission_file/main.sh", "5"}},
        {.gradebook = "ID,Name,Status,Gruppe,hw,Bestwertung\nTeilnehmer/in1,Ann,x,Rot_Weiß,,10\n"
                      "Teilnehmer/in2,Bo,x,2,,10\nTeilnehmer/in3,Cy,x,2,,10\n"});
    EXPECT_EQ(graded.scores(), "group 2=10 Rot_Weiß=5 1=5 2=10 3=10");
}

TEST(Students, BrightspaceIsMatchedByNameOnlyWhereThatIsUnique) {
    const PaperGrades graded = grade(
        {{brightspace(1, "René Lee"), "10"},
         {brightspace(2, "Li Wang"), "5"},
         {brightspace(3, "Cy Young"), "0"}},
        {.gradebook =
             "OrgDefinedId,Last Name,First Name,hw Points Grade\n#3,Lee,Rene,\n#8,Wang,Li,\n#9,Li,Wang,\n"});
    EXPECT_EQ(graded.scores(), "1=10 2=? 3=0");
    EXPECT_THAT(graded.gradebook, HasSubstr("#3,Lee,Rene,10\n#8,Wang,Li,\n#9,Li,Wang,\n"));
    EXPECT_THAT(graded.said(),
                AllOf(HasSubstr("not in the gradebook: 2 (Li Wang), 3"), HasSubstr("add a roster line")));
}

TEST(Students, ATimeThatCannotBeReadIsNotOnTime) {
    const Files download{{brightspace(1, "Ann", "3 listopada 2027 2359"), "10"},
                         {brightspace(2, "Bo", "3 listopada 2027 2359"), "0"}};
    EXPECT_EQ(grade(download).scores(), "1=? 2=0");
    EXPECT_EQ(grade(download, {.overrides = "id,submitted\n1,2027-10-03 23:59\n"}).scores(), "1=8 2=0");
}

TEST(Students, NoPenaltyIsTakenOnAGuessAtTheTimeZone) {
    const auto scores = [](const std::string& time) {
        return grade({{"submission_1/main.sh", "10"},
                      {"submission_metadata.yml", "submission_1:\n  :created_at: " + time}})
            .scores();
    };
    EXPECT_EQ(scores("2027-01-15 23:00:00 Z"), "1=10");
    EXPECT_EQ(scores("2027-01-16 05:00:00 Z"), "1=?");
    EXPECT_EQ(scores("2027-01-16 15:00:00 Z"), "1=8");
}

Files one_and_two() {
    return {{"1/main.sh", "10"}, {"2/main.sh", "5"}};
}

Files from_canvas() {
    return {{"leeann_101_1_main.sh", "10"}, {"kimbo_102_2_main.sh", "5"}};
}

Files from_brightspace() {
    return {{brightspace(91, "Łukasz Søren"), "10"}, {brightspace(92, "José Kim"), "5"}};
}

TEST(IdColumns, AKnownHeaderBeatsRowNumbers) {
    const PaperGrades graded = grade(one_and_two(), {.gradebook = "No,id,hw\n1,2,\n2,7,\n"});
    EXPECT_EQ(graded.gradebook, "No,id,hw\n1,2,5\n2,7,\n");
    EXPECT_THAT(graded.said(), HasSubstr("matched by the ids in \"id\""));
    EXPECT_EQ(grade(one_and_two(), {.gradebook = "Nr,email,hw\n1,a@x,\n2,b@x,\n"}).scores(), "1=10 2=5");
}

TEST(IdColumns, TwoThatGiveDifferentRowsAreRefused) {
    for (const char* book : {"id,sid,hw\n1,2,\n2,1,\n", "id,sid,hw\n1,8,\n9,2,\n",
                             "Nr,Matrikel,hw\n1,2,\n2,7,\n", "Nr,id,hw\n1,8,\n2,9,\n"}) {
        EXPECT_THAT(grade(one_and_two(), {.gradebook = book}).error, HasSubstr("give different rows"))
            << book;
    }
    EXPECT_EQ(grade(one_and_two(), {.gradebook = "id,sid,hw\n1,1,\n2,2,\n"}).scores(), "1=10 2=5");
}

TEST(IdColumns, CanvasIsMatchedOnItsOwn) {
    const std::string book = "Student,ID,SIS User ID,hw\nAnn Lee,101,102,\nZo Zed,555,101,\n";
    for (const char* roster :
         {"", "id,gradebook_id\n101,101\n102,102\n", "id,gradebook_id\n101,101\n7,102\n"}) {
        EXPECT_THAT(grade(from_canvas(), {.roster = roster, .gradebook = book}).gradebook,
                    HasSubstr("101,102,10\nZo Zed,555,101,\n"));
    }
}

TEST(Students, ACanvasNameThatIsNotItsRowsIsListedUnlessItIsAGroups) {
    const std::string book = "Student,ID,hw\nAl Xu,101,\nZo Zed,102,\n";
    EXPECT_THAT(grade(from_canvas(), {.gradebook = book}).said(), HasSubstr("named otherwise"));
    EXPECT_THAT(grade(from_canvas(), {.roster = "id,group\n101,a\n102,b\n", .gradebook = book}).said(),
                Not(HasSubstr("named otherwise")));
    EXPECT_THAT(grade(from_canvas(), {.gradebook = "Student,ID,hw\nAnnie Lee,101,\nZo Zed,102,\n"}).said(),
                HasSubstr(R"(members: "kimbo" on the row of "Zo Zed")"));
}

TEST(Students, AGradebookIdIsUsedFromAnyIdColumnOrElseListed) {
    const auto with = [](const std::string& lines) {
        return grade(from_brightspace(),
                     {.roster = "id,gradebook_id\n" + lines,
                      .gradebook = "OrgDefinedId,Username,Name,hw\n1,ls,Lukasz Soren,\n2,jk,Jose Kim,\n"});
    };
    EXPECT_THAT(with("91,1\n92,jk\n").gradebook, HasSubstr("Soren,10\n2,jk,Jose Kim,5"));
    EXPECT_THAT(with("91,2\n92,1\n").error,
                HasSubstr("roster:2:1: error: the gradebook_id \"2\" is \"Jose Kim\"'s"));
    EXPECT_THAT(with("92,99\n").said(),
                AllOf(HasSubstr("on no row of the gradebook: 92"), Not(HasSubstr("unless a roster"))));
    EXPECT_THAT(with("91,98\n92,99\n").error, HasSubstr("has a gradebook_id of the roster's"));
}

TEST(Students, ANameInAnotherEncodingIsRefusedWhereItCostsAMatch) {
    const std::string book = "id,Name,hw\n1,Lukasz Soren,\n2,Jos\xe9 Kim,\n";
    EXPECT_THAT(grade(from_brightspace(), {.gradebook = book}).error, HasSubstr("not in UTF-8"));
    EXPECT_THAT(grade(from_brightspace(), {.roster = "id,gradebook_id\n92,2\n", .gradebook = book}).gradebook,
                HasSubstr("Soren,10\n2,Jos\xe9 Kim,5"));
}

TEST(Students, AColumnOfGroupsIsNeverPassedOver) {
    const auto scores = [](const std::string& header) {
        return grade({{"a/main.sh", "10"}}, {.roster = "id," + header + "\na,2\nb,2\n"}).scores();
    };
    EXPECT_EQ(scores("Team"), "a=10 b=10");
    EXPECT_EQ(scores("Group Name"), "a=10 b=10");
    EXPECT_THAT(scores("Lab group"), HasSubstr("may hold groups"));
    EXPECT_EQ(scores("Group size"), scores("Section"));
}

TEST(Students, AMoodleTeamThatHasLeftIsGradedAndListed) {
    const PaperGrades graded =
        grade({{"Red_1_assignsubmission_file/main.sh", "10"}, {"Blue_2_assignsubmission_file/main.sh", "5"}},
              {.gradebook = "Identifier,Full name,Group,Grade\nParticipant 2,Ann,Red,\n"});
    EXPECT_THAT(graded.scores(), HasSubstr("Blue=5"));
    EXPECT_THAT(graded.gradebook, HasSubstr("Ann,Red,10"));
    EXPECT_THAT(graded.said(), HasSubstr("nobody in the worksheet is in: Blue"));
}

TEST(Students, MoodlesMissingTimesAreHeldAndItsLockedRowsListed) {
    const auto with = [](const std::string& anns_time, const std::string& bos_status) {
        return grade(
            ann_and_bo(),
            {.gradebook = fmt::format(
                 "Identifier,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission)\n"
                 "Participant 1,Submitted,,10,No,{}\nParticipant 2,{},,10,Yes,\n",
                 anns_time, bos_status)});
    };
    EXPECT_EQ(with("", "Submitted - 3 days late").scores(), "1=10 2=?");
    EXPECT_EQ(with("2027-01-15 10:00", "Abgegeben").scores(), "1=10 2=?");
    EXPECT_THAT(with("", "Submitted").said(), HasSubstr("until they are unlocked: 1\n"));
}

// Each word is a student, and each letter a test: a dot passes, and equal letters fail alike.
std::string suspects(const std::vector<std::string>& students) {
    std::vector<Sheet> sheets;
    for (const std::string& student : students) {
        Sheet& sheet = sheets.emplace_back();
        for (const char letter : student) {
            const bool passes = letter == '.';
            sheet.tests.push_back({{.name = std::to_string(sheet.tests.size()),
                                    .status = passes ? Status::passed : Status::failed,
                                    .verdict = passes ? Verdict::ok : Verdict::wrong_answer,
                                    .message = {letter}}});
        }
    }
    std::string names;
    for (const SuspectTest& suspect : find_suspect_tests(sheets)) {
        names += suspect.example->name;
    }
    return names;
}

TEST(SuspectTests, AreThoseThatNobodyPassesAndMostFailAlike) {
    EXPECT_EQ(suspects({".a.", ".a.", "xb."}), "1");
    EXPECT_EQ(suspects({".a", ".b", ".c"}), "");
    EXPECT_EQ(suspects({".a"}), "");
}

TEST(SuspectTests, IncludeOneWhoseOnlyBuildFailsInTheSuitesOwnFile) {
    const auto count = [](const std::string& message) {
        const TestResult result{
            {.status = Status::failed, .verdict = Verdict::build_error, .message = message}};
        return find_suspect_tests(std::vector{Sheet{.tests = {result}}}, std::vector<std::string>{"driver.c"})
            .size();
    };
    EXPECT_EQ(count("s: driver.c:1:24: error: expected ';'"), 1);
    EXPECT_EQ(count("s: my_driver.c:1:24: error: expected ';'"), 0);
    EXPECT_EQ(count("s: driver.c:(.text+0x5): undefined reference to `f'"), 0);
}

TEST(SuspectTests, AreNotHiddenByWeakStudents) {
    EXPECT_EQ(suspects({".a", ".a", "xb", "yc", "zd"}), "1");
    EXPECT_EQ(suspects({".a", ".a", ".a", ".a", "x."}), "1");
    EXPECT_EQ(suspects({".a", ".a", ".a", ".a", ".."}), "");
}

} // namespace
} // namespace usbox::testing

// The course's rules, where they meet archives, output folders and shards.

#include "tests/e2e/grading.hpp"

#include <iomanip>
#include <sstream>

namespace usbox::testing {
namespace {

class Course : public Packed {
protected:
    // Two Moodle teams, of which one has misnamed its file, and an override that says so.
    void write_teams() const {
        files.write("class/Red_2_assignsubmission_file/attempt.txt", half);
        files.write("class/Red_2_assignsubmission_file/draft.sh", "exit 1");
        files.write("class/Blue_3_assignsubmission_file/main.sh", right);
        shell("bsdtar -caf class.zip -C class .");
        files.write("book.csv", "Identifier,Full name,Group,Grade,Maximum Grade\n"
                                "Participant 2,Ann,Blue,,10\nParticipant 3,Bo,Red,,10\n");
        files.write("overrides.csv", "id,files\nRed,take attempt.txt as main.sh\n");
    }

    const Words tables{"--gradebook", "book.csv", "--overrides", "overrides.csv"};
};

TEST_F(Course, ARulingOnFilesHoldsUnderOnlyReplayAndShards) {
    write_teams();
    const Finished whole = grade("class.zip", tables);
    EXPECT_EQ(scores(whole), "Red=4 Blue=10 2=10 3=4");
    const std::string gradebook = files.read("out/gradebook.csv");

    std::string command;
    std::istringstream(whole.at("/tests/1/replay")) >> std::quoted(command);
    EXPECT_THAT(start({"sh", "-c", command}).wait().out, HasSubstr("wrong_answer")) << command;

    const Words again = Words{"grade", "hw.yaml", "class.zip"} + tables;
    EXPECT_THAT(harness(again + Words{"--only", "3", "--out", "one"}).err, IsEmpty());
    EXPECT_THAT(files.read("one/grades.csv"), HasSubstr("\nRed,,4,"));

    for (const std::string shard : {"1", "2"}) {
        EXPECT_TRUE(exits(harness(again + Words{"--shard", shard + "/2", "--out", shard}), 0));
    }
    EXPECT_TRUE(exits(harness({"merge", "1", "2", "--out", "merged"}), 0));
    EXPECT_EQ(files.read("merged/gradebook.csv"), gradebook);
    EXPECT_EQ(files.read("merged/grades.csv"), files.read("out/grades.csv"));
}

TEST_F(Course, ARulingOnAFileThatIsNotThereIsRefusedWithItsRow) {
    write_teams();
    files.write("overrides.csv", "id,files\nRed,nothing.sh as main.sh\n");
    const Finished refused = grade("class.zip", tables);
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.err, AllOf(HasSubstr("overrides.csv:2:1:"), HasSubstr("nothing.sh")));
}

TEST_F(Course, ALayoutCanBeChosen) {
    files.write("class/lab_3_1001_ann.sh", right);
    EXPECT_EQ(scores(grade("class", {"--layout", "plain"})), "lab_3_1001_ann=10");
    EXPECT_THAT(grade("class", {"--layout", "moodle"}).err, HasSubstr("check --layout"));
    EXPECT_THAT(grade("class", {"--layout", "canvs"}).err, HasSubstr("did you mean \"canvas\""));
}

TEST_F(Course, APackedExportFromGradescopeIsReadInTheCoursesTimeZone) {
    files.write("hw.yaml", std::string(suite) + "due: 2027-01-15 23:59\nlate: {penalty: 20%}");
    files.write("export/submission_1/main.sh", right);
    files.write("export/submission_metadata.yml",
                "submission_1:\n  :submitters:\n  - {':sid': a}\n  - {':sid': b}\n"
                "  :created_at: 2027-01-16 03:00:00.000000000 Z\n");
    shell("bsdtar -caf export.zip export; for zone in EST5 CET-1; do "
          "TZ=$zone bin/usbox-harness grade hw.yaml export.zip --out $zone; done");
    EXPECT_THAT(files.read("EST5/grades.csv"), HasSubstr("\nb,,10,"));
    EXPECT_THAT(files.read("CET-1/grades.csv"), HasSubstr("\nb,,8,"));
}

TEST_F(Course, EachSectionKeepsItsGrades) {
    for (const std::string section : {"a", "b", "c", "b"}) {
        files.write(fmt::format("{0}/{0}1/main.sh", section), right);
        EXPECT_TRUE(exits(grade(section), 0));
    }
    EXPECT_THAT(files.read("out/grades.csv"), HasSubstr("\na1,"));
    EXPECT_THAT(files.read("out/partial/grades.csv"), HasSubstr("\nb1,"));
    EXPECT_THAT(files.read("out/partial-2/grades.csv"), HasSubstr("\nc1,"));
    EXPECT_FALSE(files.has("out/partial-3"));
}

TEST_F(Course, TheSuitesOwnBrokenProgramRefusesTheGradingUnlessThatIsExpected) {
    files.write("class/a/main.sh", right);
    files.write("tool.sh", "");
    const std::string yaml = R"(programs:
  student: {submission: [main.sh]}
  tool: {source: tool.sh, build: echo no such header; exit 1}
tests:
- {name: one, program: student}
- {name: two, uses: [tool])";
    files.write("hw.yaml", yaml + ", program: student}");
    const Finished refused = grade("class");
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.out + refused.err,
                AllOf(HasSubstr("no such header"), HasSubstr("\"tool\" does not build")));

    files.write("hw.yaml", yaml + ", expect: {verdict: build_error}}");
    EXPECT_EQ(scores(grade("class")), "a=2");
}

} // namespace
} // namespace usbox::testing

// Real times, late days, feedback.zip, copied work and --export.

#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

constexpr const char* deadline = "due: 2027-03-14 23:59\nlate: {penalty: 10%, per: day}\n";

// Right, and long enough to be somebody's own.
std::string long_work(char filler, const std::string& space = " ") {
    return fmt::format("#{}\necho{}$1\n", std::string(250, filler), space);
}

class HandingBack : public Grading {
protected:
    void set_deadline() const { files.write("hw.yaml", std::string(suite) + deadline); }

    [[nodiscard]] std::string output_of(const std::string& script) const {
        return start({"sh", "-ec", script}).wait().out;
    }

    // Chicago's rules, which move to daylight saving on the due date.
    [[nodiscard]] Finished grade_in_chicago(const std::string& download) const {
        return start({"env", "TZ=CST6CDT,M3.2.0,M11.1.0", "bin/usbox-harness", "grade", "hw.yaml", download,
                      "--out", "out"})
            .wait();
    }

    void write_moodle_class() const {
        files.write("class/Zoë Lee_1_assignsubmission_file/main.sh", long_work('a'));
        files.write("class/Bo Kim_2_assignsubmission_file/Main.sh", long_work('a', "\t "));
        files.write("class/Cy Young_3_assignsubmission_file/main.sh", half);
        files.write("sheet.csv", "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),"
                                 "Last modified (grade),Feedback comments\n"
                                 "Participant 1,Zoë Lee,,10,\"Tuesday, 16 March 2027, 9:05 AM\",-,\n"
                                 "Participant 2,Bo Kim,,10,\"Tuesday, 16 March 2027, 9:05 AM\",-,\n"
                                 "Participant 3,Cy Young,,10,\"Sunday, 14 March 2027, 11:59 PM\",-,\n");
        files.write("roster.csv", "id,late_days\n1,3\n2,1\n3,1\n");
    }
};

TEST_F(HandingBack, AMoodleClassGoesBackTheSameWholeOrInShards) {
    SKIP_WITHOUT("/usr/bin/bsdtar");
    set_deadline();
    write_moodle_class();
    const Words tables{"--gradebook", "sheet.csv", "--roster", "roster.csv"};
    const Finished whole = grade("class", tables);
    ASSERT_TRUE(exits(whole, 0));
    EXPECT_EQ(scores(whole), "1=10 2=9 3=4");
    EXPECT_THAT(files.read("out/grades.csv"), AllOf(HasSubstr(",late_days_used,late_days_left,"),
                                                    HasSubstr(",4,6,2,1,"), HasSubstr("to the work of 2")));
    EXPECT_EQ(whole.at("/submissions/0/late_days_used"), "2");
    EXPECT_EQ(whole.at("/submissions/0/late_days_left"), "1");
    EXPECT_THAT(files.read("out/gradebook.csv"), HasSubstr("used 1 late day and leaves 0: 10% off)"));

    for (const std::string number : {"1", "2"}) {
        ASSERT_TRUE(exits(
            harness(Words{"grade", "hw.yaml", "class", "--shard", number + "/2", "--out", number} + tables),
            0));
        EXPECT_FALSE(files.has(number + "/feedback.zip"));
    }
    ASSERT_TRUE(exits(harness({"merge", "1", "2", "--out", "merged"}), 0));
    EXPECT_EQ(files.read("merged/grades.csv"), files.read("out/grades.csv"));
    EXPECT_EQ(files.read("merged/gradebook.csv"), files.read("out/gradebook.csv"));

    shell("mkdir back && LC_ALL=C.UTF-8 bsdtar -xf merged/feedback.zip -C back");
    EXPECT_EQ(files.read("back/Zoë Lee_1_assignsubmission_file/feedback.txt"),
              files.read("merged/feedback/1.txt"));
    EXPECT_EQ(files.read("back/Cy Young_3_assignsubmission_file/feedback.html"),
              files.read("merged/feedback/3.html"));
    EXPECT_EQ(output_of("find back -type f | wc -l"), "6\n");
    EXPECT_THAT(output_of("cat back/*/* out/gradebook.csv"), Not(HasSubstr("identical")));
}

TEST_F(HandingBack, AnEarlierArchiveDoesNotPassForThisRuns) {
    write_moodle_class();
    ASSERT_TRUE(exits(grade("class"), 0));
    ASSERT_TRUE(files.has("out/feedback.zip"));
    shell("mkdir plain; for n in 1 2 3; do mv class/*_${n}_* plain/$n; done");
    ASSERT_TRUE(exits(grade("plain"), 0));
    EXPECT_FALSE(files.has("out/feedback.zip"));
}

TEST_F(HandingBack, ALatePolicyThatCanApplyToNobodyIsRefused) {
    set_deadline();
    files.write("class/ann/main.sh", right);
    files.write("class/bo/main.sh", half);
    const Finished refused = grade("class");
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.err, HasSubstr("--all-on-time"));
    EXPECT_FALSE(files.has("out"));
    EXPECT_TRUE(exits(grade("class", {"--list"}), 0));
    EXPECT_EQ(scores(grade("class", {"--all-on-time"})), "ann=10 bo=4");
}

TEST_F(HandingBack, RepositoriesAreTimedByTheirLastCommitsAndRunNothing) {
    SKIP_WITHOUT("/usr/bin/git", "/usr/bin/bsdtar");
    set_deadline();
    shell(R"(export HOME=$PWD
        clone() {
            git init -q class/$1
            echo 'echo $1' > class/$1/main.sh
            git -C class/$1 add .
            GIT_COMMITTER_DATE=$2 git -C class/$1 -c user.name=A -c user.email=a@b commit -qm work
        }
        clone ann 2027-03-15T04:59:00+0000
        clone bo 2027-03-15T14:30:00+0900
        git -C class/bo gc -q
        clone cy 2027-03-01T10:00:00-0600
        rm -rf class/cy/.git/objects
        git -C class/ann config core.fsmonitor "touch $PWD/canary"
        git -C class/ann config core.pager "touch $PWD/canary"
        bsdtar -acf class.zip class)");
    for (const char* download : {"class", "class.zip"}) {
        const Finished finished = grade_in_chicago(download);
        EXPECT_EQ(scores(finished), "ann=10 bo=9 cy=?") << finished.err;
        EXPECT_THAT(notes(finished, "cy"), HasSubstr("its last commit cannot be read"));
        EXPECT_THAT(finished.json, HasSubstr("a student can set that date"));
    }
    EXPECT_FALSE(files.has("canary"));
}

TEST_F(HandingBack, StarterCodeIsNobodysCopy) {
    files.write("class/ann/main.sh", long_work('s'));
    files.write("class/bo/main.sh", long_work('s'));
    files.write("given/main.sh", long_work('s', "  "));
    EXPECT_THAT(grade("class").json, HasSubstr("identical but for white space: ann, bo"));
    EXPECT_THAT(grade("class", {"--starter", "given"}).json, Not(HasSubstr("identical")));
    EXPECT_TRUE(exits(grade("class", {"--starter", "gone"}), 2));
    shell("mv given starter");
    EXPECT_THAT(grade("class").json, Not(HasSubstr("identical")));
}

TEST_F(HandingBack, StarterCodeIsGuessedOnlyIfNoneIsGiven) {
    for (const char* id : {"a", "b", "c", "d"}) {
        files.write(fmt::format("class/{}/main.sh", id), long_work('s'));
    }
    files.write("given/main.sh", long_work('g'));
    EXPECT_THAT(grade("class").json, HasSubstr("taken for starter code: a, b, c, d"));
    constexpr const char* named = "identical but for white space: a, b, c, d";
    EXPECT_THAT(grade("class", {"--starter", "given"}).json, HasSubstr(named));
    ASSERT_TRUE(
        exits(harness({"grade", "hw.yaml", "class", "--starter=given", "--shard=1/1", "--out=1"}), 0));
    ASSERT_TRUE(exits(harness({"merge", "1", "--out", "merged"}), 0));
    EXPECT_THAT(files.read("merged/results.json"), HasSubstr(named));
}

TEST_F(HandingBack, NothingIsExportedIntoTheOutputFolder) {
    files.write("class/ann/main.sh", right);
    files.write("class/bo/main.sh", half);
    for (const char* folder : {"out/feedback", "out/", "class/../out/partial/feedback"}) {
        const Finished refused = grade("class", {"--export", folder});
        EXPECT_TRUE(exits(refused, 2));
        EXPECT_THAT(refused.err, HasSubstr("within the output folder"));
    }
    EXPECT_FALSE(files.has("out"));
    EXPECT_TRUE(exits(grade("class", {"--export", "outside"}), 0));
}

TEST_F(HandingBack, AnExportHasTheGradedFilesAndReplacesNothing) {
    files.write("class/ann/hw/Main-1.sh", right);
    files.write("class/ann/report.pdf", "%PDF");
    files.write("class/bo/main.sh", half);
    files.write("copies/mine.txt", "mine");
    for (int time = 0; time < 2; ++time) {
        ASSERT_TRUE(exits(grade("class", {"--export", "copies"}), 0));
        EXPECT_EQ(output_of("find copies -type f | sort"),
                  "copies/ann/main.sh\ncopies/bo/main.sh\ncopies/mine.txt\n");
    }
    EXPECT_EQ(files.read("copies/ann/main.sh"), right);

    files.write("copies/bo/main.sh", "annotated");
    const Finished refused = grade("class", {"--export", "copies"});
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.err, HasSubstr("copies/bo/main.sh"));
    EXPECT_EQ(files.read("copies/bo/main.sh"), "annotated");
    EXPECT_THAT(grade("class", {"--export", "class/copies"}).err, HasSubstr("within the download"));
}

} // namespace
} // namespace usbox::testing

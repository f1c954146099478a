#include "tests/e2e/grading.hpp"

#include <csignal>

#include <unistd.h>

namespace usbox::testing {
namespace {

constexpr const char* late_policy = "due: 2027-01-15 23:59\nlate: {penalty: 25%, per: day}\n";

// An hour late, for a course on America's east coast.
std::string metadata(std::string_view own_due = "2027-01-15T20:59:00-08:00") {
    return fmt::format(R"({{"created_at": "2027-01-15T22:00:00.1-08:00",
                           "assignment": {{"due_date": "2027-01-15T20:59:00-08:00"}},
                           "users": [{{"assignment": {{"due_date": "{}"}}}}]}})",
                       own_due);
}

class OnGradescope : public Grading {
protected:
    OnGradescope() {
        files.write("hw.yaml", std::string(suite) + late_policy);
        files.write("metadata.json", metadata());
    }

    [[nodiscard]] Process start_grading() const {
        return start({"bin/usbox-harness", "grade", "hw.yaml", "work", "--single", "-j1", "--gradescope",
                      "scope.json", "--gradescope-metadata", "metadata.json"});
    }
    [[nodiscard]] std::string result(const std::string& pointer) const {
        return json_at(files.read("scope.json"), pointer);
    }
};

TEST_F(OnGradescope, LatenessCostsWhatTheSuiteSaysUnlessThereIsAnExtension) {
    files.write("work/main.sh", right);
    EXPECT_TRUE(exits(start_grading().wait(), 0));
    EXPECT_EQ(result("/score"), "7.5");
    EXPECT_THAT(result("/output"), HasSubstr("late by 1h 1m: 25% off"));

    files.write("metadata.json", metadata("2027-01-16T20:59:00-08:00"));
    EXPECT_TRUE(exits(start_grading().wait(), 0));
    EXPECT_EQ(result("/score"), "10");
    EXPECT_THAT(result("/output"), HasSubstr("extended to 2027-01-16 23:59"));
}

TEST_F(OnGradescope, MetadataThatCannotBeReadCostsNothing) {
    files.write("work/main.sh", right);
    for (const std::string& text : {metadata().substr(0, 30), std::string(R"({"created_at": null})")}) {
        files.write("metadata.json", text);
        EXPECT_TRUE(exits(start_grading().wait(), 0));
        EXPECT_EQ(result("/score"), "10");
        EXPECT_THAT(result("/output"), HasSubstr("lateness could not be read"));
    }
}

TEST_F(OnGradescope, ToldToStopItGivesTheResultsSoFarAndNoScoreForTheRest) {
    files.write("work/main.sh", "[ $1 = 1 ] || sleep 9; echo $1");
    Process running = start_grading();
    ASSERT_TRUE(
        eventually([&] { return files.read("scope.json").find(R"("passed")") != std::string::npos; }));
    ::kill(running.pid(), SIGTERM);
    running.wait();
    EXPECT_EQ(result("/score"), "3");
    EXPECT_THAT(result("/tests/1"),
                AllOf(HasSubstr("was not judged"), Not(HasSubstr("score")), Not(HasSubstr("status"))));
    EXPECT_THAT(result("/output"),
                AllOf(HasSubstr("1 of 2 tests"), HasSubstr("is not final"), Not(HasSubstr("--reuse"))));
}

TEST_F(Packed, AnAutograderReadsItsMetadataAndIsStoppedBeforeThePlatformsTimeout) {
    if (::geteuid() != 0) {
        GTEST_SKIP() << "an autograder runs as root";
    }
    files.write("hw.yaml", std::string(suite) + late_policy);
    files.write("autograder/submission/main.sh", right);
    // This is a quarter past midnight in the zone in which it is packed.
    files.write("autograder/submission_metadata.json", R"({"created_at": "2027-01-15T10:45:00-08:00"})");
    files.write("tools/timeout", "#!/bin/sh\necho \"$2 $3\" >../asked; shift 3; exec \"$@\"", 0755);
    EXPECT_TRUE(exits(harness({"pack", "hw.yaml", "--timeout", "20"}), 2));
    shell("TZ=IST-5:30 bin/usbox-harness pack hw.yaml --timeout 20m; mkdir autograder/source; "
          "bsdtar -xf autograder.zip -C autograder/source; install autograder/source/run_autograder "
          "autograder; "
          "PATH=$PWD/tools:$PATH autograder/run_autograder");
    EXPECT_EQ(json_at(files.read("autograder/results/results.json"), "/score"), "7.5");
    EXPECT_THAT(files.read("asked"), ::testing::MatchesRegex("--kill-after=30 11[0-4][0-9]\n"));
}

} // namespace
} // namespace usbox::testing

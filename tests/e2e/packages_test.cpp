#include "tests/e2e/harness.hpp"

namespace usbox::testing {
namespace {

class UnboundedPackage : public HarnessTest {
protected:
    UnboundedPackage() {
        files.write("p/problem.yaml",
                    "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 20}");
        files.write("p/data/secret/test_group.yaml", "max_score: unbounded");
        files.write("p/data/secret/1.in", "");
        files.write("p/data/secret/1.ans", "");
        files.write("p/submissions/accepted/a.sh", "true");
        files.write("class/ann.sh", "true");
        files.write("class/bo.sh", "true");
    }
};

TEST_F(UnboundedPackage, ItsScoresAreOutOfNothing) {
    files.write("p/output_validator/run", "#!/bin/sh\necho 37 >$3/score.txt; exit 42\n");
    const Finished finished = harness({"grade", "p", "class", "--out", "out"});
    EXPECT_EQ(finished.at("/submissions/0/score"), "37");
    EXPECT_THAT(files.read("out/grades.csv"), HasSubstr("ann,,37,,37"));
    for (const std::string& text :
         {finished.out, files.read("out/feedback/ann.txt"), files.read("out/feedback/ann.html")}) {
        EXPECT_THAT(text, AllOf(HasSubstr("37"), Not(HasSubstr("37 of"))));
    }
    EXPECT_TRUE(exits(harness({"verify", "p", "--out", "verified"}), 0));
    EXPECT_EQ(json_at(files.read("verified/results.json"), "/submissions/0/terms/0/words"),
              R"("It passes every case")");
}

TEST_F(UnboundedPackage, AValidatorThatGivesNoScoreGradesNobody) {
    files.write("p/output_validator/run", "#!/bin/sh\nexit 42\n");
    const Finished verified = harness({"verify", "p", "--out", "verified"});
    EXPECT_TRUE(exits(verified, 3));
    EXPECT_THAT(verified.out, HasSubstr("score.txt"));
    EXPECT_TRUE(exits(harness({"grade", "p", "class", "--out", "out"}), 2));
}

} // namespace
} // namespace usbox::testing

// tests/stored holds what each released format looked like. Those files never change.

#include "harness/course/settlement.hpp"
#include "harness/score/sheet.hpp"
#include "harness/store/result_store.hpp"
#include "harness/workflow/regrade.hpp"
#include "harness/workflow/shards.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

class FormatOne : public ::testing::Test {
protected:
    FormatOne() { std::filesystem::copy(USBOX_STORED "/format-1", files.path()); }

    Workspace files;
};

TEST_F(FormatOne, ResultsOpenWhole) {
    ResultStore store(files.path());
    const TestEvidence result =
        store.find("b", "two", "63e7f10ab2de444dc6eacc6c76d57da692cb46d47a4d222a5536bfde0b012c90")
            .value()
            .at(0);
    EXPECT_EQ(result.verdict, Verdict::wrong_answer);
    EXPECT_EQ(result.message, R"(stdout line 1: expected "2", got "1")");
    EXPECT_EQ(result.output, "1\n");
    EXPECT_EQ(result.usage.memory.count, 1499136);
    EXPECT_FALSE(store.find("b", "two", "another key"));
}

TEST_F(FormatOne, AShardStillMergesIntoItsGrades) {
    const Shard whole =
        join_shards({ResultStore(files.path()).shard().value()}, std::vector<std::string>{"s"});
    Report report = whole.record.heading;
    for (const Evidence& evidence : whole.record.evidence) {
        report.sheets.push_back(
            make_sheet(whole.record.rubric, evidence, whole.record.marks.at(evidence.id)));
    }
    std::ignore = Settlement(whole.terms, whole.submissions, report.suite).settle(report);
    const EarlierRun earlier = EarlierRun::read(files / "results.json");
    EXPECT_EQ(earlier.scores.at("b"), 5);
    EXPECT_EQ(report.sheets.at(1).grade.raw_score, 4);
    EXPECT_THAT(describe_regrade(earlier, report), IsEmpty());
}

TEST_F(FormatOne, ALaterFormatIsRefused) {
    Database(files / "results.db", true).run("PRAGMA user_version = 3");
    EXPECT_THAT([&] { const ResultStore store(files.path()); },
                ::testing::ThrowsMessage<std::runtime_error>(HasSubstr("has format 3")));
}

} // namespace
} // namespace usbox::testing

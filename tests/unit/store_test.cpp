// tests/stored holds what each released format looked like. Those files never change.

#include "harness/course/settlement.hpp"
#include "harness/score/sheet.hpp"
#include "harness/store/result_store.hpp"
#include "harness/workflow/regrade.hpp"
#include "harness/workflow/shards.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

// The report of the one shard that a folder holds.
Report merged(const std::filesystem::path& folder) {
    const Shard whole = join_shards({ResultStore(folder).shard().value()}, std::vector<std::string>{"s"});
    Report report = whole.record.heading;
    for (const Evidence& evidence : whole.record.evidence) {
        const auto marks = whole.record.marks.find(evidence.id);
        report.sheets.push_back(make_sheet(whole.record.rubric, evidence,
                                           marks != whole.record.marks.end() ? marks->second : Marks()));
    }
    std::ignore = Settlement(whole.terms, whole.submissions, report.suite).settle(report);
    return report;
}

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
    const Report report = merged(files.path());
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

TEST(FormatTwo, ResultsAndAShardOpenWhole) {
    const Workspace files;
    std::filesystem::copy(USBOX_STORED "/format-2", files.path());
    const auto results =
        ResultStore(files.path())
            .find("b", "two", "faa7b46cbbe965c145eaac6f1eac237592cb46d47a4d222a5536bfde0b012c90");
    EXPECT_EQ(results.value().at(0).output, "1\n");

    const Report report = merged(files.path());
    EXPECT_TRUE(report.modes.value().has_fixed_addresses);
    EXPECT_THAT(report.sheets.at(0).files,
                ElementsAre(SubmittedFile{"Main-1.sh", SubmittedFile::Fate::renamed, "main.sh"}));
    EXPECT_THAT(report.sheets.at(0).findings.texts(), ElementsAre("took Main-1.sh as main.sh"));
    EXPECT_EQ(report.sheets.at(1).grade.raw_score, 4);
    EXPECT_EQ(report.sheets.at(1).grade.score, 5);
    EXPECT_THAT(describe_regrade(EarlierRun::read(files / "results.json"), report), IsEmpty());
}

} // namespace
} // namespace usbox::testing

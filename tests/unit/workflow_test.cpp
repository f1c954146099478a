// The pipeline's rules, each without running anything.

#include "harness/runner/evidence.hpp"
#include "harness/runner/skipping.hpp"
#include "harness/score/sheet.hpp"
#include "harness/store/codec.hpp"
#include "harness/suite/selection.hpp"
#include "harness/workflow/baseline.hpp"
#include "harness/workflow/calibration.hpp"
#include "harness/workflow/promises.hpp"
#include "harness/workflow/secrets.hpp"
#include "harness/workflow/shards.hpp"
#include "harness/workflow/verifier.hpp"
#include "tests/unit/planned_suite.hpp"

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::IsSupersetOf;

class Workflows : public ::testing::Test {
protected:
    [[nodiscard]] Suite load(const std::string& tests) const {
        return PlannedSuite(files, "defaults: {run: [a]}\ntests: " + tests).suite;
    }

    // Each test passes, taking `cpu`, unless it is among `failing`.
    static Evidence evidence_for(const Suite& suite, const std::set<std::string>& failing = {},
                                 Duration cpu = {}) {
        ResultsByTest results;
        for (const usbox::Test& test : suite.tests) {
            const bool fails = failing.contains(test.name);
            results.push_back({{.name = test.name,
                                .status = fails ? Status::failed : Status::passed,
                                .verdict = fails ? Verdict::wrong_answer : Verdict::ok,
                                .exit = Exited{0},
                                .usage = {.cpu = cpu}}});
        }
        return collect_evidence(suite, {}, std::move(results), {});
    }

    static std::string names_in(const Suite& suite) {
        std::string names;
        for (const usbox::Test& test : suite.tests) {
            names += test.name;
        }
        return names;
    }

    Workspace files;
};

TEST_F(Workflows, SelectingKeepsWhatTheChosenTestsNeed) {
    const Suite suite = load("[{name: a}, {name: b, needs: [a]}, {name: c, needs: [b]}, {name: d}]");
    EXPECT_EQ(names_in(select_tests(suite, std::vector<std::string>{"c"})), "abc");
    EXPECT_EQ(names_in(select_tests(suite, std::vector<std::string>{"[ad]"})), "ad");
    EXPECT_EQ(names_in(suite), "abcd");
}

TEST_F(Workflows, AnEntryIsSkippedForItsModeThenForAMissingBuildThenForWhatItNeeds) {
    const Suite suite = load("[{name: a}, {name: b, needs: [a], only_in: [landlock]}]");
    EntryTurn turn{.mode = Isolation::basic, .lacks_a_build = true, .unmet_need = 0};
    const auto reason = [&] { return reason_to_skip(suite, suite.entries[1], turn); };
    EXPECT_FALSE(reason().value().counts);
    turn.mode = Isolation::landlock;
    EXPECT_THAT(reason().value().message, HasSubstr("review"));
    turn.lacks_a_build = false;
    EXPECT_EQ(reason().value().message, R"(needs "a", which did not pass)");
    turn.unmet_need.reset();
    EXPECT_FALSE(reason());
}

TEST_F(Workflows, CalibrationListsTheCasesThatTheReferencePassed) {
    const Suite suite = load("[{name: u, report: {junit: r.xml}}]");
    const Sheet reference{
        .tests = {{{.name = "u/x", .status = Status::passed}}, {{.name = "u/y", .counts = false}}}};
    EXPECT_THAT(with_reported_cases(suite, reference).entries[0].report->cases, ElementsAre("x"));
}

TEST_F(Workflows, StoredShardsOfAnyNumberJoinIntoTheScoreOfOneRun) {
    const Suite suite = load("[{name: a, points: 1}, {name: b, points: 2}, {name: c, points: 4, needs: [a]},"
                             " {name: d, points: 8}, {name: e, points: 16}]");
    for (unsigned count = 1; count <= 6; ++count) {
        std::vector<Shard> shards;
        for (unsigned index = count; index >= 1; --index) {
            Shard shard = describe_shard({.shard = ShardNumber{index, count}}, suite, {});
            shard.record.evidence.push_back(evidence_for(tests_of_shard(suite, shard.number), {"b"}));
            shards.push_back(decode_shard(encode(shard)));
        }
        const RunRecord whole = join_shards(shards, std::vector<std::string>(count)).record;
        const Sheet sheet = make_sheet(whole.rubric, whole.evidence.at(0));
        EXPECT_EQ(sheet.grade.score, 29);
        EXPECT_EQ(sheet.grade.max_score, 31);
        EXPECT_TRUE(std::ranges::is_sorted(sheet.tests, {}, &TestResult::name));
    }
}

TEST_F(Workflows, EveryPathOfAClassIsSecret) {
    files.write("class/a", "");
    GradeRequest request;
    request.out = files / "out";
    request.junit = files / "junit.xml";
    request.downloads = {files / "class"};
    request.roster = files / "roster.csv";
    request.overrides = files / "overrides.csv";
    request.gradebook = files / "book.csv";
    request.gradescope = files / "results.json";
    const PathSet secrets = secrets_of(request, load("[{name: a}]"), files / "unpacked");
    EXPECT_THAT(secrets.folders().at(files / ""),
                IsSupersetOf({"suite.yaml", "out", "junit.xml", "class", "roster.csv", "overrides.csv",
                              "book.csv", "results.json", "unpacked"}));
}

TEST_F(Workflows, ABaselineForgivesOnlyWhatFailedBefore) {
    const Suite suite = load("[{name: known}, {name: broken}, {name: mended}, {name: new}]");
    const BaselineGate gate({{"known", {Status::failed}},
                             {"broken", {Status::passed}},
                             {"mended", {Status::failed}},
                             {"gone", {Status::passed}}},
                            test_names_of(suite), {});
    Report report{.sheets = {make_sheet(suite.rubric, evidence_for(suite, {"known", "broken", "new"}))}};
    EXPECT_TRUE(gate.note_changes(report));
    EXPECT_THAT(report.notes, ElementsAre("worse: broken now fails", "worse: new is new, and fails",
                                          "worse: gone has vanished", "fixed: mended",
                                          "against the baseline: 3 worse, 1 fixed, 1 failing as before"));
}

TEST_F(Workflows, GrowthFailsATestOnlyIfItStaysWhenRunAlone) {
    const Suite suite = load("[{name: a}]");
    const BaselineGate gate({{"a", {.status = Status::passed, .cpu = 100ms}}}, test_names_of(suite),
                            {.cpu = 0.5});
    const auto status_after_reruns_of = [&](Duration cpu) {
        Evidence evidence = evidence_for(suite, {}, 200ms);
        gate.confirm_growth(suite, evidence,
                            [&](const Suite& again) { return evidence_for(again, {}, cpu); });
        return evidence.tests.front().status;
    };
    EXPECT_EQ(status_after_reruns_of(200ms), Status::failed);
    EXPECT_EQ(status_after_reruns_of(140ms), Status::passed);
}

TEST_F(Workflows, AnExampleThatFinishesPastTheLimitHasRunOutOfTime) {
    const Package package{.suite = load("[{name: a}]")};
    const Example accepted{.promises = {{.permitted = {PackageVerdict::accepted}}}};
    const auto kept = [&](Duration cpu) {
        return hold_to_promises(package, accepted, 1s, evidence_for(package.suite, {}, cpu)).promise.value();
    };
    EXPECT_EQ(kept(1s).status, Status::passed);
    EXPECT_EQ(kept(1001ms).status, Status::failed);
    EXPECT_EQ(kept(1001ms).actual, "TLE");
}

TEST(TimeLimit, IsRoundedToTheNearestStepInALegacyPackageAndUpInANewOne) {
    EXPECT_EQ(derive_time_limit({.is_legacy = true}, 280ms), 1s);
    EXPECT_EQ(derive_time_limit({.is_legacy = false}, 280ms), 2s);
    EXPECT_EQ(derive_time_limit({.is_legacy = true}, 1ms), 1s);
}

} // namespace
} // namespace usbox::testing

#include "harness/model/exact.hpp"
#include "harness/score/sheet.hpp"
#include "harness/suite/suite.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using Aggregate = Rubric::Aggregate;
using Passes = Rubric::Passes;

TestEvidence passed(std::string name, std::optional<Credit> credit = {}) {
    return {.name = std::move(name), .status = Status::passed, .verdict = Verdict::ok, .credit = credit};
}

TestEvidence failed(std::string name) {
    return {.name = std::move(name), .status = Status::failed, .verdict = Verdict::wrong_answer};
}

Credit half() {
    return {.value = {1, 2}, .is_fraction = true};
}

Sheet sheet_of(const Entry& entry, std::deque<TestEvidence> tests) {
    return make_sheet(rubric_of({&entry, 1}), {.tests = std::move(tests)});
}

std::vector<double> points_in(const Sheet& sheet) {
    std::vector<double> points;
    points.reserve(sheet.tests.size());
    for (const TestResult& result : sheet.tests) {
        points.push_back(rounded(result.points));
    }
    return points;
}

Rubric leaf(std::string name, std::uint64_t points) {
    return {.name = std::move(name), .accepted = {points}};
}

TEST(Scoring, AnEntrysPointsAreSharedExactlyEvenIfOnlySomeOfItsTestsRan) {
    const Entry entry{.points = Points{10}, .test_count = 3};
    EXPECT_EQ(sheet_of(entry, {passed("a"), passed("b"), passed("c")}).grade.score, 10);
    const Sheet part = sheet_of(entry, {passed("a"), failed("b")});
    EXPECT_EQ(part.grade.score, 3.33);
    EXPECT_EQ(part.grade.max_score, 6.67);
}

TEST(Scoring, SumAllAndMinDifferOnPartialCredit) {
    const auto points = [](Scoring scoring) {
        return points_in(sheet_of({.points = Points{8}, .scoring = scoring, .test_count = 2},
                                  {passed("a"), passed("b", half())}));
    };
    EXPECT_THAT(points(Scoring::sum), ElementsAre(4, 2));
    EXPECT_THAT(points(Scoring::min), ElementsAre(2, 2));
    EXPECT_THAT(points(Scoring::all), ElementsAre(0, 0));
}

TEST(Scoring, AReportsCasesTakeThePointsOfTheFirstPatternThatNamesThem) {
    Entry entry{.name = "u",
                .report = UnitReport{.points_by_pattern = {{"a[1]", {5}}, {"a*", {3}}, {"free", {0}}}}};
    EXPECT_THAT(points_in(sheet_of(entry, {passed("u/a[1]"), passed("u/ab"), passed("u/b")})),
                ElementsAre(5, 3, 1));
    entry.scoring = Scoring::all;
    EXPECT_EQ(sheet_of(entry, {passed("u/ab"), failed("u/free")}).grade.score, 0);
}

TEST(Scoring, ACaseThatDoesNotCountHasNoShare) {
    const Sheet sheet = sheet_of({.name = "u", .report = UnitReport{}, .points = Points{6}},
                                 {passed("u/a"), {.name = "u/skipped", .counts = false}, failed("u/b")});
    EXPECT_THAT(points_in(sheet), ElementsAre(3, 0, 0));
    EXPECT_EQ(sheet.grade.max_score, 6);
}

TEST(Scoring, TheGradeIsBlankUnlessEveryTestWasJudgedAndNothingHoldsIt) {
    const Rubric rubric = rubric_of(std::vector<Entry>(1));
    Evidence held{.tests = {passed("a")}};
    held.findings.hold(Finding::Kind::files, "look");
    EXPECT_EQ(make_sheet(rubric, held).grade.score, std::nullopt);
    EXPECT_EQ(make_sheet(rubric, {.complete = false, .tests = {passed("a")}}).grade.score, std::nullopt);
    EXPECT_EQ(make_sheet(rubric, {.tests = {{.status = Status::error}}}).grade.score, std::nullopt);
    EXPECT_EQ(make_sheet(rubric, {.tests = {failed("a")}}).grade.score, 0);
}

TEST(Scoring, AGroupAggregatesItsPartsAndScoresNothingUnlessItPasses) {
    const Evidence evidence{.tests = {passed("a"), failed("b"), passed("c")}};
    const auto total = [&](Rubric group) {
        group.parts = {leaf("a", 3), leaf("b", 6), leaf("c", 9)};
        return make_sheet(group, evidence).grade.score;
    };
    EXPECT_EQ(total({}), 0);
    EXPECT_EQ(total({.passes = Passes::if_any_does}), 12);
    EXPECT_EQ(total({.aggregate = Aggregate::mean, .passes = Passes::always}), 4);
    EXPECT_EQ(total({.aggregate = Aggregate::min, .passes = Passes::always}), 0);
    EXPECT_EQ(total({.aggregate = Aggregate::max, .passes = Passes::always}), 9);
    EXPECT_EQ(total({.passes = Passes::always, .stops_at_failure = true}), 3);
}

TEST(Scoring, AnIgnoredGroupEarnsNothingButCanBeNeeded) {
    const Rubric rubric{.parts = {{.name = "sample", .parts = {leaf("a", 1)}, .is_ignored = true},
                                  {.name = "secret", .parts = {leaf("b", 7)}, .needs = {"sample"}}},
                        .passes = Passes::always};
    const Grade full = make_sheet(rubric, {.tests = {passed("a"), passed("b")}}).grade;
    EXPECT_EQ(full.score, 7);
    EXPECT_EQ(full.max_score, 7);
    EXPECT_EQ(make_sheet(rubric, {.tests = {failed("a"), passed("b")}}).grade.score, 0);
}

TEST(Scoring, AScoreAboveItsBoundIsTheJudgesFault) {
    const Rubric rubric{.parts = {leaf("a", 1)}, .most = Points{10}};
    EXPECT_EQ(make_sheet(rubric, {.tests = {passed("a", Credit{{10}})}}).grade.score, 10);
    const Sheet sheet = make_sheet(rubric, {.tests = {passed("a", Credit{{11}})}});
    EXPECT_EQ(sheet.tests[0].verdict, Verdict::harness_error);
    EXPECT_EQ(sheet.grade.score, std::nullopt);
}

TEST(Scoring, AMarkStandsInPlaceOfTheRubric) {
    const Sheet sheet = make_sheet(rubric_of(std::vector<Entry>(1)), {.tests = {failed("a"), passed("b")}},
                                   {{"a", {.points = {2}, .max_points = {5}}}});
    EXPECT_EQ(sheet.grade.score, 3);
    EXPECT_EQ(sheet.grade.max_score, 6);
}

// Within a property: a tree of any shape. Its cases are added to `evidence`.
Rubric any_tree(int depth, Evidence& evidence) {
    if (depth == 0 || *rc::gen::inRange(0, 4) == 0) {
        const std::string name = std::to_string(evidence.tests.size());
        evidence.tests.push_back(*rc::gen::element(passed(name), passed(name, half()), failed(name)));
        return leaf(name, *rc::gen::inRange<std::uint64_t>(0, 20));
    }
    Rubric group{.name = "group",
                 .aggregate =
                     *rc::gen::element(Aggregate::sum, Aggregate::mean, Aggregate::min, Aggregate::max),
                 .passes = *rc::gen::element(Passes::if_all_do, Passes::if_any_does, Passes::always)};
    for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
        group.parts.push_back(any_tree(depth - 1, evidence));
    }
    return group;
}

TEST(Scoring, ThePointsOfAnyTreeAddUpToItsScoreAndPassingMoreNeverEarnsLess) {
    for_all([] {
        Evidence evidence;
        const Rubric rubric{.parts = {any_tree(3, evidence)}, .passes = Passes::always};
        const Sheet sheet = make_sheet(rubric, evidence);
        const double whole = score(rubric, evidence).groups.at("").score;
        RC_ASSERT(std::abs(exact_sum(sheet.tests, &TestResult::points).get_d() - whole) < 1e-6);

        Grade before = sheet.grade;
        for (TestEvidence& result : evidence.tests) {
            result = passed(result.name);
            const Grade after = make_sheet(rubric, evidence).grade;
            RC_ASSERT(after.score.value() >= before.score.value());
            RC_ASSERT(after.max_score == before.max_score);
            before = after;
        }
        RC_ASSERT(before.score.value() == before.max_score);
    });
}

} // namespace
} // namespace usbox::testing

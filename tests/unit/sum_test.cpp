// Extra credit, penalties and adjustments, as pure rules.

#include "harness/model/sum.hpp"
#include "harness/score/sheet.hpp"
#include "harness/suite/suite.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <cmath>
#include <map>

namespace usbox::testing {
namespace {

enum class Went : std::uint8_t { passed, half_right, failed, unbuilt, not_judged, skipped };

TestEvidence result_that(Went went) {
    switch (went) {
    case Went::passed:
        return {.status = Status::passed, .verdict = Verdict::ok};
    case Went::half_right:
        return {.status = Status::passed,
                .verdict = Verdict::ok,
                .credit = Credit{.value = {1, 2}, .is_fraction = true}};
    case Went::failed:
        return {.status = Status::failed, .verdict = Verdict::runtime_error};
    case Went::unbuilt:
        return {.status = Status::failed, .verdict = Verdict::build_error};
    case Went::not_judged:
        return {.status = Status::error, .verdict = Verdict::harness_error};
    case Went::skipped:
        break;
    }
    return {};
}

struct Part {
    Counting counting{};
    std::uint64_t points = 0;
    std::vector<Went> tests;
    Scoring scoring = Scoring::sum;
    bool only_builds = false;
};

Sheet sheet_of(const std::vector<Part>& parts) {
    std::vector<Entry> entries;
    Evidence evidence;
    for (const Part& part : parts) {
        for (const Went went : part.tests) {
            evidence.tests.emplace_back(result_that(went)).entry = entries.size();
        }
        Entry& entry = entries.emplace_back();
        entry.steps.resize(part.only_builds ? 0 : 1);
        entry.points = Points{part.points};
        entry.scoring = part.scoring;
        entry.counting = part.counting;
        entry.test_count = part.tests.size();
    }
    return make_sheet(rubric_of(entries), std::move(evidence));
}

// Within a property.
std::vector<Part> any_parts(const std::vector<Went>& outcomes) {
    std::vector<Part> parts(*rc::gen::inRange<std::size_t>(1, 6));
    for (Part& part : parts) {
        part.counting = *rc::gen::element(Counting::regular, Counting::extra, Counting::penalty);
        part.points = *rc::gen::inRange<std::uint64_t>(0, 12);
        part.scoring = *rc::gen::element(Scoring::sum, Scoring::all, Scoring::min);
        part.tests.resize(*rc::gen::inRange<std::size_t>(1, 4));
        for (Went& went : part.tests) {
            went = *rc::gen::elementOf(outcomes);
        }
    }
    return parts;
}

std::vector<Went> every_outcome() {
    return {Went::passed, Went::half_right, Went::failed, Went::unbuilt, Went::not_judged, Went::skipped};
}

TEST(TheSum, IsPointsAndExtraLessPenaltiesOutOfThePointsAlone) {
    const Grade grade = sheet_of({{Counting::regular, 10, {Went::passed, Went::failed}},
                                  {Counting::extra, 4, {Went::half_right}},
                                  {Counting::penalty, 3, {Went::failed, Went::passed, Went::half_right}}})
                            .grade;
    EXPECT_EQ(grade.score, 5 + 2 - 1.5);
    EXPECT_EQ(grade.max_score, 10);
    EXPECT_EQ(grade.extra, 2);
    EXPECT_EQ(grade.deductions, 1.5);
}

TEST(TheSum, StopsAtZeroBeforeLatenessAndIsAdjustedAfterIt) {
    const Sum sum{.points = 2, .deductions = 5};
    EXPECT_EQ(rounded(final_score(sum.raw(), Exact(1, 2), 1)), 1);
    EXPECT_EQ(rounded(final_score(10, Exact(1, 2), 2)), 7);
    EXPECT_EQ(rounded(final_score(10, 0, -11)), 0);
}

TEST(TheSum, RoundsAwayFromZeroAndHasNoNegativeZero) {
    EXPECT_EQ(rounded_with_sign(Exact(-1, 8)), -0.13);
    EXPECT_FALSE(std::signbit(rounded_with_sign(Exact(-1, 1000))));
}

TEST(TheSum, HasAMaximumThatNoOutcomeMovesAndAScoreWithinItsBounds) {
    for_all([] {
        const std::vector<Part> parts = any_parts(every_outcome());
        std::map<Counting, Exact> declared;
        for (const Part& part : parts) {
            declared[part.counting] += part.points;
        }
        const Sum sum = sum_of(sheet_of(parts).tests);
        RC_ASSERT(static_cast<bool>(sum.most == declared[Counting::regular]));
        RC_ASSERT(static_cast<bool>(sum.most_extra == declared[Counting::extra]));
        RC_ASSERT(static_cast<bool>(sum.deductions <= declared[Counting::penalty]));
        RC_ASSERT(static_cast<bool>(sum.raw() >= 0));
        RC_ASSERT(static_cast<bool>(sum.raw() <= Exact(sum.most + sum.most_extra)));
    });
}

TEST(TheSum, IsNeverLowerForPassingOneMoreTest) {
    for_all([] {
        std::vector<Part> parts = any_parts({Went::passed, Went::half_right, Went::failed});
        const Exact before = sum_of(sheet_of(parts).tests).raw();
        parts[*rc::gen::inRange<std::size_t>(0, parts.size())].tests.front() = Went::passed;
        RC_ASSERT(static_cast<bool>(sum_of(sheet_of(parts).tests).raw() >= before));
    });
}

TEST(APenalty, TakesOffWhatTheSameEntryWouldFailToEarn) {
    for_all([] {
        Part part = any_parts({Went::passed, Went::half_right, Went::failed}).front();
        part.counting = Counting::regular;
        const Sum earning = sum_of(sheet_of({part}).tests);
        part.counting = Counting::penalty;
        RC_ASSERT(static_cast<bool>(sum_of(sheet_of({part}).tests).deductions ==
                                    Exact(earning.most - earning.points)));
    });
}

TEST(APenalty, IsNeverTakenForACheckThatWasNotMade) {
    for_all([] {
        const Sheet sheet =
            sheet_of(any_parts({Went::passed, Went::unbuilt, Went::not_judged, Went::skipped}));
        RC_ASSERT(static_cast<bool>(sum_of(sheet.tests).deductions == 0));
    });
}

TEST(APenalty, ThatCouldNotBeJudgedLeavesNoGrade) {
    const Sheet sheet =
        sheet_of({{Counting::regular, 5, {Went::passed}}, {Counting::penalty, 3, {Went::not_judged}}});
    EXPECT_EQ(sheet.grade.score, std::nullopt);
}

TEST(APenalty, IsTakenForAFailedBuildOnlyIfBuildingIsTheCheck) {
    Part part{Counting::penalty, 3, {Went::unbuilt}};
    EXPECT_EQ(sheet_of({part}).grade.deductions, 0);
    part.only_builds = true;
    EXPECT_EQ(sheet_of({part}).grade.deductions, 3);
}

} // namespace
} // namespace usbox::testing

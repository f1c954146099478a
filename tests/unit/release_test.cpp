#include "harness/workflow/release_stage.hpp"
#include "reports/feedback_text.hpp"
#include "reports/gradescope.hpp"
#include "reports/html/feedback_page.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <nlohmann/json.hpp>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

const LocalTime due = parse_local_time("2027-01-15 23:59").value();

TEST(ReleaseStage, IsAfterDueOnceNobodyCanBeOnTime) {
    const Terms terms{.due = due, .late = LatePolicy{.grace = 10min}};
    EXPECT_EQ(stage_reached(terms, {}, {}, due + 10min), Release::now);
    EXPECT_EQ(stage_reached(terms, {}, {}, due + 11min), Release::after_due);

    const std::vector<Override> extensions{{.due = due + 48h}, {}};
    EXPECT_EQ(stage_reached(terms, {}, extensions, due + 47h), Release::now);
    EXPECT_EQ(stage_reached(terms, {}, extensions, due + 49h), Release::after_due);
}

TEST(ReleaseStage, WaitsForTheMostLateDaysThatAnyoneHas) {
    const Enrolment enrolment{.students = {{.late_days = 1}, {.late_days = 3}, {}}};
    EXPECT_EQ(stage_reached({.due = due}, enrolment, {}, due + 71h), Release::now);
    EXPECT_EQ(stage_reached({.due = due}, enrolment, {}, due + 73h), Release::after_due);
}

TEST(ReleaseStage, WaitsForTheWholeWorldIfTheZoneIsNotKnown) {
    const std::chrono::sys_seconds moment(due.time_since_epoch());
    EXPECT_EQ(earliest_local_time(moment, [](auto) { return std::optional<std::chrono::seconds>(); }),
              due - 12h);
    EXPECT_EQ(earliest_local_time(moment, [](auto) { return std::optional<std::chrono::seconds>(2h); }),
              due + 2h);
}

TEST(ReleaseStage, NeverComesByItselfWithoutADueDate) {
    EXPECT_EQ(stage_reached({}, {}, {}, due), Release::now);
}

// One entry for each release, each with a test that is worth a power of two.
Report report_with_each_release() {
    return {.entries = {"first", "second", "third", "fourth"},
            .entry_releases = {Release::now, Release::after_due, Release::after_published, Release::never}};
}

Sheet sheet_for(const Report& report, unsigned passes) {
    Sheet sheet{.grade = {.score = passes, .raw_score = passes, .max_score = 15}};
    for (std::size_t entry = 0; entry < report.entries.size(); ++entry) {
        const unsigned worth = 1U << entry;
        const bool has_passed = (passes & worth) != 0;
        TestResult& result = sheet.tests.emplace_back();
        result.name = report.entries[entry];
        result.entry = entry;
        result.status = has_passed ? Status::passed : Status::failed;
        result.verdict = has_passed ? Verdict::ok : Verdict::wrong_answer;
        result.points = {.numerator = has_passed ? worth : 0};
        result.max_points = {.numerator = worth};
    }
    return sheet;
}

TEST(ReleasedFeedback, SumsOnlyWhatIsReleased) {
    Report report = report_with_each_release();
    report.released = Release::after_due;
    const std::string text = feedback_text(feedback_for(report, sheet_for(report, 0b1110)));
    EXPECT_THAT(text, AllOf(HasSubstr("2 of 3"), HasSubstr("not your grade"), HasSubstr("second"),
                            Not(HasSubstr("third")), Not(HasSubstr("fourth"))));
    EXPECT_THAT(note_on_release(report).value(), AllOf(HasSubstr("third"), Not(HasSubstr("fourth"))));
}

TEST(ReleasedFeedback, KeepsTheGradeIfWhatIsLeftOutIsWorthNothing) {
    Report report = report_with_each_release();
    report.released = Release::after_published;
    Sheet sheet = sheet_for(report, 0b0111);
    sheet.tests.back().max_points = {};
    sheet.grade = {.score = 3.5, .raw_score = 7, .penalty = 3.5, .max_score = 7};
    EXPECT_THAT(feedback_text(feedback_for(report, sheet)),
                AllOf(HasSubstr("3.5 of 7"), Not(HasSubstr("not your grade")), Not(HasSubstr("fourth"))));
}

TEST(ReleasedFeedback, LeavesOutABuildThatStoppedOnlyLaterTests) {
    const Report report = report_with_each_release();
    Sheet sheet = sheet_for(report, 0);
    sheet.tests.front().verdict = Verdict::build_error;
    sheet.tests.front().message = "open: it failed";
    sheet.builds = {
        {.program = "open", .verdict = Verdict::build_error, .message = "first reason"},
        {.program = "later", .verdict = Verdict::build_error, .hidden = true, .message = "SECRET"}};
    EXPECT_THAT(feedback_text(feedback_for(report, sheet)),
                AllOf(HasSubstr("first reason"), Not(HasSubstr("SECRET"))));
}

TEST(ReleasedFeedback, DoesNotDependOnLaterResults) {
    for_all([] {
        Report report = report_with_each_release();
        report.released = *rc::gen::element(Release::now, Release::after_due, Release::after_published);
        const unsigned shown = (2U << static_cast<unsigned>(report.released)) - 1;
        const unsigned passes = *rc::gen::inRange(0U, 16U);
        const unsigned others = (passes & shown) | (*rc::gen::inRange(0U, 16U) & ~shown);
        const Feedback one = feedback_for(report, sheet_for(report, passes));
        const Feedback other = feedback_for(report, sheet_for(report, others));
        RC_ASSERT(feedback_text(one) == feedback_text(other));
        RC_ASSERT(html::feedback_page(one) == html::feedback_page(other));
    });
}

TEST(ReleasedFeedback, GivesGradescopeEachTestWithItsVisibility) {
    const Report report = report_with_each_release();
    const auto results = nlohmann::json::parse(gradescope_json(report, sheet_for(report, 0b0100), 4));
    std::vector<std::string> visibilities;
    for (const auto& test : results["tests"]) {
        visibilities.push_back(test["name"].get<std::string>() + " " + test["visibility"].get<std::string>());
    }
    EXPECT_THAT(visibilities, ElementsAre("first visible", "second after_due_date", "third after_published",
                                          "fourth hidden"));
    EXPECT_EQ(results["score"], 4);
    EXPECT_THAT(results["output"].get<std::string>(), AllOf(HasSubstr("0 of 1"), Not(HasSubstr("second"))));
}

} // namespace
} // namespace usbox::testing

#include "reports/class_patterns.hpp"
#include "reports/feedback_text.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "reports/wording.hpp"
#include "tests/unit/sample_reports.hpp"
#include "tests/workspace.hpp"

#include <algorithm>

namespace usbox::testing {
namespace {

TEST(Json, HoldsEachFieldOfATest) {
    EXPECT_THAT(
        results_json(sample_run()),
        HasSubstr(
            R"({"name":"bad","submission":null,"status":"failed","verdict":"runtime_error","exit_code":null,"signal":"SIGSEGV",)"
            R"("wall_s":0.000000,"cpu_s":0.000000,"memory_bytes":0,"points":0,"max_points":6.67,"message":"ended with SIGSEGV","reused":false,)"));
}

TEST(Junit, StaysUnderGitLabsLimitWhenThousandsOfTestsFlood) {
    Report report = sample_run();
    report.sheets[0].tests[1].output = report.sheets[0].tests[1].errors = std::string(4096, '&');
    report.sheets[0].tests.resize(3000, report.sheets[0].tests[1]);
    const std::string xml = junit_xml({&report, 1});
    EXPECT_LT(xml.size(), 30'000'000);
    EXPECT_THAT(xml.substr(0, 1000),
                HasSubstr(R"(<failure type="runtime_error" message="ended with SIGSEGV">runtime_error)"));
}

TEST(Feedback, WithholdsTheParametersInAHiddenCasesName) {
    const Sheet sheet{.tests = {{{.name = "open/add[1-2]"}}, {{.name = "unit/add[3/4-7]", .hidden = true}}}};
    EXPECT_THAT(feedback_text(feedback_for({}, sheet)),
                AllOf(HasSubstr("open/add[1-2]"), HasSubstr("unit/add[#2] ")));
}

TEST(Totals, TheMedianOfAnEvenNumberLiesBetweenTheMiddleTwo) {
    Report report = sample_class();
    report.sheets.resize(2);
    report.sheets[1].grade.score = 6;
    EXPECT_EQ(totals_of(report), "2 students: 2 graded; median 8 of 10");
}

TEST(Clusters, KeepDifferentAnswersApartAndCountABuildErrorOnce) {
    Report report = sample_class();
    for (const std::size_t student : {1U, 2U, 3U}) {
        report.sheets[student].tests[1].explanation =
            std::make_shared<Explanation>(Explanation{.answer = student / 2 + 1});
    }
    for (const std::size_t student : {4U, 5U}) {
        for (TestResult& result : report.sheets[student].tests) {
            result = {{.name = result.name, .status = Status::failed, .verdict = Verdict::build_error}};
        }
    }
    std::vector<std::string> titles;
    std::ranges::transform(clusters_of(report), std::back_inserter(titles),
                           [](const Cluster& cluster) { return title_of(cluster); });
    EXPECT_THAT(titles, ElementsAre("3 students print this same wrong answer on data/07",
                                    "2 students print this same wrong answer on data/07",
                                    "2 students get this same build error"));
    EXPECT_EQ(pass_rates_of(report)[1].ran, 7);
}

} // namespace
} // namespace usbox::testing

#include "reports/gradescope.hpp"

#include "reports/feedback_text.hpp"
#include "reports/json_number.hpp"

namespace usbox {
namespace {

Json to_json(const ListedTest& listed, bool has_score) {
    constexpr auto visibilities = name_list("visible", "after_due_date", "after_published", "hidden");
    const TestAccount& result = *listed.test;
    Json test{{"name", result.name},
              {"output", listed.text},
              {"output_format", "text"},
              {"visibility", visibilities.at(static_cast<std::size_t>(result.release))}};
    if (result.status == Status::passed || result.status == Status::failed) {
        test["status"] = name_of(result.status);
    } else if (!has_score) {
        // With a score of 0, the platform would show a test that was not judged as failed.
        return test;
    }
    test["score"] = number(result.points);
    if (result.max_points > 0) {
        test["max_score"] = number(result.max_points);
    }
    return test;
}

} // namespace

std::string gradescope_json(const Report& report, const Sheet& sheet, double score) {
    Json results{{"output", ""}, {"output_format", "text"}, {"tests", Json::array()}};
    for (const Release stage : {Release::now, Release::after_due, Release::after_published, Release::never}) {
        const Feedback feedback = feedback_for(report, sheet, stage);
        if (stage == Release::now) {
            results["output"] = overview_text(feedback);
        }
        for (const ListedTest& listed : listed_tests(feedback)) {
            if (listed.test->release == stage) {
                results["tests"].push_back(to_json(listed, feedback.has_score));
            }
        }
        if (!feedback.is_partial) {
            break;
        }
    }
    // Exact, where the platform's own sum of rounded shares is not.
    results["score"] = number(score);
    return results.dump(1) + "\n";
}

} // namespace usbox

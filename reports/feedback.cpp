#include "reports/feedback.hpp"

#include "harness/text/strings.hpp"
#include "reports/feedback_allowed.hpp"
#include "reports/feedback_causes.hpp"
#include "reports/feedback_passages.hpp"
#include "reports/feedback_sum.hpp"
#include "reports/feedback_words.hpp"
#include "reports/released.hpp"
#include "reports/wording.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

bool is_a_pass(const ShownTest& test) {
    return test.status == Status::passed && !test.is_partly_right;
}

std::string score_line(const ShownWork& work, bool has_a_sum) {
    if (!work.score) {
        return work.complete
                   ? "There is no score yet. Staff must look at this submission."
                   : "Not all tests finished, so there is no score yet. Staff must look at this submission.";
    }
    std::string line = "Score: " + out_of(*work.score, work.max_score);
    if (work.penalty > 0 && !has_a_sum) {
        line += fmt::format(" ({} earned, less {} for lateness)", work.raw_score.value_or(0), work.penalty);
    }
    return line;
}

std::string tally_of(std::span<const ShownTest> tests) {
    const auto was_judged = [](const ShownTest& test) {
        return test.status == Status::passed || test.status == Status::failed;
    };
    if (std::ranges::none_of(tests, was_judged)) {
        return "";
    }
    const auto total = static_cast<std::size_t>(std::ranges::count(tests, true, &ShownTest::counts));
    return fmt::format("{} of {} passed.", std::ranges::count_if(tests, is_a_pass), counted(total, "test"));
}

TestAccount account_of(const ShownTest& test) {
    constexpr auto marks = name_list("passed", "failed", "not judged", "not run");
    TestAccount account{.name = test.name,
                        .status = test.status,
                        .mark = std::string(marks[static_cast<std::size_t>(test.status)]),
                        .hidden = test.hidden,
                        .release = test.release,
                        .points = rounded(test.points) - rounded(test.deduction),
                        .max_points = rounded(test.max_points)};
    if (test.is_partly_right) {
        account.status = Status::failed;
        const bool has_credit =
            account.points > 0 || (account.points < 0 && -account.points < rounded(test.stake));
        account.mark = has_credit ? "partly right" : "no credit";
    }
    if (test.counting == Counting::extra && test.status != Status::error) {
        account.score = out_of(account.points, rounded(test.stake)) + " extra";
        return account;
    }
    const bool is_unpaid_pass = is_a_pass(test) && account.points == 0;
    const bool has_points = account.points != 0 || account.max_points > 0;
    if (has_points && !is_unpaid_pass && test.status != Status::error) {
        account.score = out_of(account.points, account.max_points);
    }
    return account;
}

// Two programs that are built from the same files say the same.
std::vector<Passage> passages_of_builds(std::span<const ShownBuild> builds, bool failed) {
    std::vector<Passage> passages;
    for (const ShownBuild& build : builds) {
        if (build.has_failed != failed) {
            continue;
        }
        for (Passage& passage : passages_of(build)) {
            if (std::ranges::count(passages, passage.text, &Passage::text) == 0) {
                passages.push_back(std::move(passage));
            }
        }
    }
    return passages;
}

// A build's hint for a program that built is about its exit code, so it explains a failure that has only
// that.
void blame_stray_exit_codes(ShownWork& work) {
    const auto build = std::ranges::find_if(work.builds, [](const ShownBuild& candidate) {
        return !candidate.has_failed && !candidate.hint.empty();
    });
    if (build == work.builds.end()) {
        return;
    }
    bool was_used = false;
    for (ShownTest& test : work.tests) {
        const bool has_exited = test.exit && std::holds_alternative<Exited>(*test.exit);
        if (test.verdict == Verdict::runtime_error && has_exited && !test.is_check && !test.mistake &&
            test.likely_cause.empty()) {
            test.likely_cause = build->hint;
            test.message = "ended with an exit code other than 0";
            was_used = true;
        }
    }
    if (was_used) {
        build->hint.clear();
    }
}

Problem problem_of(const ShownWork& work, std::span<const std::size_t> group) {
    const ShownTest& first = work.tests[group.front()];
    Problem problem{.heading = outcome_of(first, work.score.has_value())};
    if (first.verdict == Verdict::build_error && !first.could_not_call) {
        problem.passages = passages_of_builds(work.builds, true);
    }
    const ShownTest* previous = nullptr;
    for (const std::size_t index : group) {
        const ShownTest& test = work.tests[index];
        TestAccount& account = problem.tests.emplace_back(account_of(test));
        account.passages = previous == nullptr ? passages_of(test) : passages_after(first, *previous, test);
        previous = &test;
    }
    return problem;
}

// Tests that were not run, for reasons that a student is told in the same words, share a heading.
void add_problem(std::vector<Problem>& problems, Problem problem) {
    auto alike = problems.end();
    if (problem.tests.front().status == Status::skipped) {
        alike = std::ranges::find(problems, problem.heading, &Problem::heading);
    }
    if (alike == problems.end()) {
        problems.push_back(std::move(problem));
    } else {
        std::ranges::move(problem.tests, std::back_inserter(alike->tests));
    }
}

std::string what_to_fix(const Problem& problem) {
    const TestAccount& test = problem.tests.front();
    if (test.status != Status::failed) {
        return "";
    }
    std::string text = problem.heading;
    if (problem.passages.empty() && problem.tests.size() > 1) {
        text = fmt::format("{} and {}: {}", test.name, counted(problem.tests.size() - 1, "other test"), text);
    } else if (problem.passages.empty()) {
        text = fmt::format("{}: {}", test.name, text);
    }
    const std::vector<Passage>& passages = problem.passages.empty() ? test.passages : problem.passages;
    // A build's cause is in a compiler's words, so its hint comes too.
    const std::size_t most = problem.passages.empty() ? 1 : 2;
    for (const Passage& passage : std::span(passages).first(std::min(most, passages.size()))) {
        if (passage.kind != Passage::Kind::advice) {
            break;
        }
        text += fmt::format("\n{}: {}", passage.label, passage.text);
    }
    return text;
}

void add_list(std::vector<Passage>& passages, std::string_view label, std::span<const std::string> lines) {
    if (!lines.empty()) {
        passages.push_back({.label = std::string(label), .text = fmt::format("{}", fmt::join(lines, "\n"))});
    }
}

Feedback feedback_on_all_of(const Report& report, const Sheet& sheet) {
    ShownWork work = allowed_of(report, sheet);
    blame_stray_exit_codes(work);
    const std::vector<SumLine> sum = sum_lines(work);
    Feedback feedback{.title = fmt::format("{}: {}", work.suite, work.id),
                      .has_score = work.score.has_value(),
                      .score = score_line(work, !sum.empty()),
                      .tally = tally_of(work.tests),
                      .sum = sum,
                      .marks = marked_entries(work),
                      .warnings = passages_of_builds(work.builds, false)};
    if (!work.name.empty()) {
        feedback.title += fmt::format(" ({})", work.name);
    }
    add_list(feedback.notes, "Why", work.reviews);
    add_list(feedback.notes, "Notes", work.notes);
    for (const std::vector<std::size_t>& group : group_by_cause(work.tests)) {
        add_problem(feedback.problems, problem_of(work, group));
    }
    for (const ShownTest& test : work.tests) {
        if (is_a_pass(test)) {
            feedback.passes.emplace_back(account_of(test)).remark = outcome_of(test, feedback.has_score);
        }
    }
    if (!feedback.problems.empty()) {
        feedback.fix_first = what_to_fix(feedback.problems.front());
    }
    const bool tells_failed_builds = std::ranges::any_of(
        feedback.problems, [](const Problem& problem) { return !problem.passages.empty(); });
    if (!tells_failed_builds) {
        std::ranges::move(passages_of_builds(work.builds, true), std::back_inserter(feedback.warnings));
    }
    return feedback;
}

} // namespace

Feedback feedback_for(const Report& report, const Sheet& sheet, Release stage) {
    const std::optional<ReleasedPart> part = released_part(report, sheet, stage);
    if (!part) {
        return feedback_on_all_of(report, sheet);
    }
    Feedback feedback = feedback_on_all_of(report, part->sheet);
    feedback.is_partial = true;
    if (feedback.has_score && !part->has_the_grade) {
        feedback.score += ". This is not your grade, as it leaves out the results that are not released.";
    }
    return feedback;
}

Feedback feedback_for(const Report& report, const Sheet& sheet) {
    return feedback_for(report, sheet, report.released);
}

} // namespace usbox

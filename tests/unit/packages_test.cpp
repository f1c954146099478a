#include "harness/package/legacy_verdict.hpp"
#include "harness/package/names.hpp"
#include "harness/runner/evidence.hpp"
#include "harness/score/sheet.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/workflow/example_results.hpp"
#include "harness/workflow/promises.hpp"
#include "reports/promise_table.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

constexpr const char* new_format = "problem_format_version: 2025-09\n";
constexpr const char* new_scoring = "problem_format_version: 2025-09\ntype: scoring\n";

// How a case went. Without a verdict it passed.
struct Ran {
    Verdict verdict = Verdict::ok;
    Duration cpu{};
    std::optional<Credit> credit;
};
const Ran right;
const Ran wrong{.verdict = Verdict::wrong_answer};
const Ran crashed{.verdict = Verdict::runtime_error};
const Ran scored_37{.credit = Credit{.value = {.numerator = 37}}};

class PackageRules : public ::testing::Test {
protected:
    PackageRules() {
        files.write("problem.yaml", "");
        add_cases({"secret/1", "secret/2"});
    }

    void add_cases(const std::vector<std::string>& names) const {
        for (const std::string& name : names) {
            files.write("data/" + name + ".in", "");
            files.write("data/" + name + ".ans", "");
        }
    }

    [[nodiscard]] std::vector<std::string> case_names() const {
        const Package package = load_package(files.path());
        std::vector<std::string> names;
        names.reserve(package.suite.tests.size());
        for (const usbox::Test& test : package.suite.tests) {
            names.push_back(test.name);
        }
        return names;
    }

    [[nodiscard]] std::string refusal() const {
        try {
            load_package(files.path());
        } catch (const InputError& error) {
            return error.what();
        }
        return "none";
    }

    static Evidence evidence_of(const Suite& suite, const std::vector<Ran>& cases) {
        ResultsByTest results;
        for (const Ran& ran : cases) {
            TestEvidence result{.name = suite.tests.at(results.size()).name,
                                .status = ran.verdict == Verdict::ok ? Status::passed : Status::failed,
                                .verdict = ran.verdict,
                                .exit = Exited{0},
                                .usage = {.cpu = ran.cpu},
                                .allowance = {.wall = 91s, .cpu = 60s},
                                .credit = ran.credit};
            results.push_back({std::move(result)});
        }
        return collect_evidence(suite, {}, std::move(results), {});
    }

    [[nodiscard]] Sheet graded(const std::vector<Ran>& cases) const {
        const Package package = load_package(files.path());
        return make_sheet(package.suite.rubric, evidence_of(package.suite, cases));
    }

    // Of the package's one submission, which is in `folder`, under a limit of 1s.
    [[nodiscard]] Sheet verified(const std::string& folder, const std::vector<Ran>& cases) const {
        files.write("submissions/" + folder + "/a.sh", "");
        const Package package = load_package(files.path());
        std::filesystem::remove_all(files / "submissions");
        Sheet sheet =
            hold_to_promises(package, package.examples.at(0), 1s, evidence_of(package.suite, cases));
        sheet.id = folder;
        return sheet;
    }

    Workspace files;
};

TEST(PackageNames, HaveOnlyTheFormatsCharacters) {
    for (const char* name : {"a", "_A.9-z", "__init__.py"}) {
        EXPECT_TRUE(is_package_name(name)) << name;
    }
    for (const char* name : {"", ".git", "-1.in", "1 (copy).in", "a.py~", "#a#", "é.in"}) {
        EXPECT_FALSE(is_package_name(name)) << name;
    }
}

TEST_F(PackageRules, OtherNamesAreIgnoredAtAnyDepthWithOneNote) {
    add_cases({"secret/-3", "secret/old cases/4", "secret/.5"});
    files.write("submissions/accepted/a/main.sh", "");
    files.write("submissions/accepted/a/main.sh~", "");
    EXPECT_THAT(case_names(), ElementsAre("secret/1", "secret/2"));
    const Package package = load_package(files.path());
    EXPECT_EQ(package.examples.at(0).submission.programs.at(0).files.size(), 1);
    EXPECT_THAT(package.notes,
                ElementsAre(AllOf(HasSubstr("old cases"), HasSubstr("main.sh~"), Not(HasSubstr(".5")))));
}

TEST_F(PackageRules, CasesAndGroupsComeInTheOrderOfTheirNames) {
    add_cases({"secret/1-a", "secret/10", "secret/1/x"});
    EXPECT_THAT(case_names(), ElementsAre("secret/1", "secret/1/x", "secret/1-a", "secret/10", "secret/2"));
    files.write("problem.yaml", new_format);
    EXPECT_THAT(case_names(), ElementsAre("secret/1", "secret/1-a", "secret/1/x", "secret/10", "secret/2"));
}

TEST_F(PackageRules, AllMissingAnswersAreOneError) {
    files.write("data/sample/1.in", "");
    files.write("data/secret/3.in", "");
    EXPECT_THAT(refusal(), HasSubstr("no answer for 2 cases: sample/1, secret/3; put a .ans"));
}

TEST_F(PackageRules, AnUnboundedGroupNeedsScoresAndHasNoMaximum) {
    files.write("problem.yaml", new_scoring);
    files.write("data/secret/test_group.yaml", "max_score: unbounded");
    const Grade grade = graded({scored_37, wrong}).grade;
    EXPECT_EQ(grade.score, 37);
    EXPECT_EQ(grade.max_score, 0);
    const Ran multiplied{.credit = Credit{.value = {.numerator = 1}, .is_fraction = true}};
    for (const Ran& faulty : {right, multiplied}) {
        const Sheet sheet = graded({scored_37, faulty});
        EXPECT_EQ(sheet.tests[1].verdict, Verdict::harness_error);
        EXPECT_FALSE(sheet.grade.score);
    }
    EXPECT_EQ(verified("partially_accepted", {scored_37, wrong}).promise.value().status, Status::passed);
}

TEST_F(PackageRules, OneUnboundedGroupLeavesTheWholeWithoutAMaximum) {
    std::filesystem::remove_all(files / "data");
    add_cases({"secret/a/1", "secret/b/1"});
    files.write("problem.yaml", new_scoring);
    files.write("data/secret/a/test_group.yaml", "max_score: 30");
    files.write("data/secret/b/test_group.yaml", "score_aggregation: sum");
    EXPECT_THAT(refusal(), HasSubstr("none is set for secret/b"));
    files.write("data/secret/test_group.yaml", "max_score: unbounded");
    EXPECT_EQ(graded({right, scored_37}).grade.score, 67);
    EXPECT_EQ(graded({right, scored_37}).grade.max_score, 0);
    EXPECT_THAT(graded({scored_37, scored_37}).tests[0].message, HasSubstr("pass-fail group"));
}

TEST_F(PackageRules, LegacyCustomScoresAreBoundOnlyByARange) {
    files.write("problem.yaml", "type: scoring\nvalidation: custom score");
    files.write("output_validators/v/run", "");
    EXPECT_EQ(graded({scored_37, scored_37}).grade.max_score, 0);
    files.write("data/secret/testdata.yaml", "range: 0 100");
    EXPECT_EQ(graded({scored_37, scored_37}).grade.max_score, 100);
}

TEST_F(PackageRules, APassFailProblemIsWorthOnePointWhateverItsValidatorWrites) {
    EXPECT_EQ(graded({scored_37, right}).grade.score, 1);
}

TEST_F(PackageRules, ALegacyVerdictFollowsTheDefaultGrader) {
    using enum PackageVerdict;
    const auto decider_under = [&](const char* settings) {
        files.write("data/secret/testdata.yaml", settings);
        const auto failure = deciding_failure(load_package(files.path()).legacy_groups,
                                              {{"secret/1", wrong_answer}, {"secret/2", run_time_error}});
        return failure ? failure->name : "none";
    };
    EXPECT_EQ(decider_under(""), "secret/1");
    EXPECT_EQ(decider_under("on_reject: continue"), "secret/2");
    EXPECT_FALSE(first_failure_decides(load_package(files.path()).legacy_groups.tree));
    EXPECT_EQ(decider_under("on_reject: continue\ngrader_flags: always_accept first_error"), "secret/1");
    EXPECT_EQ(decider_under("grader_flags: first_error always_accept"), "none");
}

TEST_F(PackageRules, ALegacySubmissionThatIsWrongAndThenCrashesIsAWrongAnswer) {
    const Sheet sheet = verified("wrong_answer", {wrong, crashed});
    EXPECT_EQ(sheet.count(Status::passed), 3);
    EXPECT_THAT(sheet.promise.value().terms.at(0).fulfilled_by, ElementsAre(0));
    EXPECT_THAT(sheet.findings.notes(), ElementsAre(HasSubstr("but secret/2 is RTE")));
    EXPECT_EQ(verified("wrong_answer", {crashed, wrong}).promise.value().status, Status::failed);
    files.write("problem.yaml", new_format);
    EXPECT_EQ(verified("wrong_answer", {wrong, crashed}).promise.value().status, Status::failed);
}

TEST_F(PackageRules, WhereProblemtoolsAndTheLegacyFormatDifferThereIsANote) {
    const Sheet late_crash = verified("run_time_error", {wrong, crashed});
    EXPECT_EQ(late_crash.promise.value().status, Status::passed);
    EXPECT_THAT(late_crash.findings.notes(), ElementsAre(HasSubstr("WA, for secret/1")));
    const Sheet slow = verified("wrong_answer", {{.cpu = 1500ms}, wrong});
    EXPECT_EQ(slow.promise.value().status, Status::passed);
    EXPECT_THAT(slow.findings.notes(), ElementsAre(HasSubstr("with extra time")));
}

TEST_F(PackageRules, NoCaseCountsAfterOneThatWasEndedForTime) {
    Evidence evidence = evidence_of(load_package(files.path()).suite, {{Verdict::cpu_limit}, crashed});
    stop_at_time_limit(evidence);
    EXPECT_EQ(package_verdicts(evidence).size(), 1);
    EXPECT_FALSE(evidence.tests[1].counts);
}

TEST_F(PackageRules, EachTermIsSpelledOutWithTheCasesThatBreakOrFulfilIt) {
    files.write("problem.yaml", new_format);
    const std::vector<PromiseTerm> terms = verified("wrong_answer", {wrong, crashed}).promise.value().terms;
    EXPECT_EQ(terms.at(0).words, "It never runs out of time or crashes on a case");
    EXPECT_THAT(terms.at(0).broken_by, ElementsAre(1));
    EXPECT_EQ(terms.at(1).words, "It gives a wrong answer on at least one case");
    EXPECT_THAT(terms.at(1).fulfilled_by, ElementsAre(0));
    EXPECT_THAT(verified("accepted", {right, {.cpu = 600ms}}).promise.value().terms.at(1).broken_by,
                ElementsAre(1));
}

TEST_F(PackageRules, ResultsAreShownAgainstTheRealLimit) {
    const Sheet sheet = verified("accepted", {right, {.cpu = 900ms}});
    EXPECT_EQ(sheet.tests[0].allowance, (Allowance{.wall = 2500ms, .cpu = 1s}));
    EXPECT_EQ(sheet.tests[1].near_limit, Limit::cpu);
}

TEST_F(PackageRules, TheTablePutsBrokenPromisesFirstAndSaysWhatWasPromised) {
    const Report report{
        .kind = Report::Kind::verify,
        .sheets = {verified("accepted", {right, right}), verified("wrong_answer", {right, right})}};
    const std::string table = promise_table(report, {});
    EXPECT_LT(table.find("wrong_answer"), table.find("accepted"));
    EXPECT_THAT(table, HasSubstr("It gives a wrong answer on at least one case"));
}

} // namespace
} // namespace usbox::testing

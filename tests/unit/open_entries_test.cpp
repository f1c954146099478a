#include "harness/load/excerpt_suite.hpp"
#include "harness/load/load.hpp"
#include "harness/load/yaml_text.hpp"
#include "harness/model/exact.hpp"
#include "harness/os/file.hpp"
#include "harness/suite/gates.hpp"
#include "harness/suite/open_entries.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

constexpr const char* solution =
    "total = first_number + second\nprint(total, end='SECRET')\nexit_quietly(0)\n";

class OpenEntriesOf : public ::testing::Test {
protected:
    OpenEntriesOf() {
        files.write("solution/hw.py", solution);
        files.write("driver.py", "import hw");
    }

    OpenEntries choose(const std::string& tests, const std::set<std::filesystem::path>& shared = {}) {
        files.write("s.yaml", "reference: solution\n"
                              "programs: {p: {submission: [hw.py], files: [driver.py], main: driver.py}}\n"
                              "defaults: {program: p}\ntests:\n- {name: open, stdin: 1 2}\n" +
                                  tests);
        return choose_open_entries(load_suite(files / "s.yaml"), shared);
    }

    Workspace files;
};

TEST_F(OpenEntriesOf, ASuiteShareADriverWithHiddenTestsThatBringTheirOwnData) {
    files.write("own.txt", "3");
    for (const std::string data : {"stdin: 3 4", "files: [own.txt]", "calls: [{call: f(), returns: '1'}]"}) {
        const OpenEntries open = choose("- {name: secret, hidden: true, " + data + "}");
        EXPECT_THAT(open.entries, ElementsAre(0)) << data;
        EXPECT_THAT(open.files, ElementsAre(files / "driver.py"));
    }
}

TEST_F(OpenEntriesOf, ASuiteLackADriverThatAHiddenTestOnlySteers) {
    for (const std::string choice : {"args: [-k, secret]", "stdin: '7'", "env: {CASE: 7}"}) {
        const std::string test = "- {name: secret, release: never, " + choice + "}";
        const OpenEntries open = choose(test);
        EXPECT_THAT(open.entries, IsEmpty()) << choice;
        EXPECT_THAT(open.left_out, ElementsAre(HasSubstr("--share driver.py")));
        EXPECT_THAT(choose(test, {std::filesystem::canonical(files / "driver.py")}).entries, ElementsAre(0));
    }
}

TEST_F(OpenEntriesOf, ASuiteLackTheReferenceAndItsBuggyVariants) {
    files.write("bug.py", "total = first_number - second\n  print(total,end='SECRET')\nexit_quietly(0)\n");
    const OpenEntries open =
        choose("- {name: model, files: {model.py: solution/hw.py}}\n- {name: bug, files: [bug.py]}",
               {std::filesystem::canonical(files / "solution/hw.py")});
    EXPECT_THAT(open.entries, ElementsAre(0));
    EXPECT_THAT(open.left_out, ElementsAre(HasSubstr("is the reference's"), HasSubstr("much like")));
}

TEST_F(OpenEntriesOf, ASuiteLackWhatLiesBesideTheReferenceAndItsBackups) {
    files.write("solution/oracle.py", "pass");
    files.write("hw.py.bak", solution);
    const OpenEntries open =
        choose("- {name: a, files: [solution/oracle.py]}\n- {name: b, files: [hw.py.bak]}\n"
               "- {name: c, needs: [a]}");
    EXPECT_THAT(open.left_out, ElementsAre(HasSubstr("reference's folder"), HasSubstr("much like")));
    EXPECT_THAT(open.conditional, ElementsAre(HasSubstr("c")));
}

TEST_F(OpenEntriesOf, ASuiteLackAGeneratorThatACheckersGlobTakesIn) {
    files.write("judge/check.py", "pass");
    files.write("judge/gen.py", "print(1)");
    files.write("s.yaml", R"(reference: solution
programs: {p: {submission: [hw.py]}, gen: {source: judge/gen.py}, check: {source: judge/*.py, main: check.py}}
tests:
- {name: open, program: p, compare: {checker: check, protocol: kattis}}
- {name: random, program: p, generate: {program: gen}, hidden: true}
)");
    EXPECT_THAT(choose_open_entries(load_suite(files / "s.yaml"), {}).left_out,
                ElementsAre(HasSubstr("is a generator's")));
}

TEST_F(OpenEntriesOf, ASuiteLackWhatPythonLeftInTheirFolders) {
    for (const char* name :
         {"test_open.py", "__pycache__/test_secret.pyc", ".pytest_cache/v/cache/nodeids"}) {
        files.write(std::string("tests/") + name, "");
    }
    for (const std::string way : {"tests", "tests/*", "tests/**/*"}) {
        EXPECT_THAT(choose("- {name: a, files: ['" + way + "']}").files,
                    ElementsAre(files / "driver.py", files / "tests/test_open.py"));
    }
}

TEST_F(OpenEntriesOf, ASuiteAreConditionalThroughEachOther) {
    EXPECT_THAT(choose("- {name: last, needs: [next, open]}\n- {name: next, needs: [secret]}\n"
                       "- {name: secret, hidden: true, stdin: 3 4}\n- {name: free, needs: [open]}")
                    .conditional,
                ElementsAre(R"("next")", R"("last")"));
}

TEST_F(OpenEntriesOf, ASuiteMayNotTakeInAHiddenCase) {
    for (const std::string stem : {"cases/1", "cases/secret/1", "cases/secret/2"}) {
        files.write(stem + ".in", "1 2");
        files.write(stem + ".ans", "3");
    }
    const auto with = [](const std::string& open, const std::string& hidden) {
        return "- {name: a, cases: '" + open + "'}\n- {name: b, hidden: true, cases: '" + hidden + "'}";
    };
    for (const char* open : {"cases/**/*.in", "cases/**/1.in"}) {
        EXPECT_THAT([&] { choose(with(open, "cases/secret/*.in")); },
                    ::testing::ThrowsMessage<InputError>(HasSubstr(R"(has "1.in", a case of "b")")));
    }
    EXPECT_THAT(choose(with("cases/*.in", "cases/**/*.in")).entries, ElementsAre(0, 1));
    EXPECT_THAT(choose("- {name: a, cases: [cases/*.in, ./cases/secret/1.in]}\n"
                       "- {name: b, hidden: true, cases: cases/secret/*.in}")
                    .entries,
                ElementsAre(0, 1));
}

// Each way that a suite can say something holds SECRET exactly where only secret entries use it.
std::string any_entry(const Workspace& files, std::size_t number, bool is_secret) {
    const std::string word = fmt::format("{}{}", is_secret ? "SECRET" : "open", number);
    files.write(word + "/1.in", word + " input");
    files.write(word + "/1.ans", word);
    files.write(word + ".py", "# " + word);
    const std::string secrecy =
        is_secret ? *rc::gen::element<std::string>("hidden: true", "release: after_due", "release: never")
                  : "hidden: false, env: {KEY: open}, hint: open";
    const std::string body = *rc::gen::element<std::string>(
        "program: p, stdin: @ input, expect: {stdout: @}", "program: p, cases: @/*.in",
        "uses: [p], files: [@.py], run: python3 @.py", "program: p, args: ['${@}'], stdin: @ input",
        "program: p, calls: [{call: @(), returns: '1'}]", "program: @, description: {file: @/1.ans}",
        "program: p, stdin: @ input, compare: {checker: @, protocol: kattis}");
    std::string text = "- {name: @, " + secrecy + ", " + body + "} # SECRET comment\n";
    for (auto place = text.find('@'); place != std::string::npos; place = text.find('@')) {
        text.replace(place, 1, word);
    }
    return text;
}

TEST(OpenBundle, HoldsNoByteOfASecretEntryOrOfTheReference) {
    for_all([] {
        const Workspace files;
        files.write("solution/hw.py", solution);
        std::string variables = "vars:\n";
        std::string programs = "programs:\n  p: {submission: [hw.py]}\n";
        std::string tests = "tests:\n";
        const auto secrecies = *rc::gen::container<std::vector<bool>>(4, rc::gen::arbitrary<bool>());
        for (std::size_t number = 0; number < secrecies.size(); ++number) {
            const std::string word = fmt::format("{}{}", secrecies[number] ? "SECRET" : "open", number);
            variables += fmt::format("  {0}: {0}\n", word);
            programs += fmt::format("  {0}: {{source: [{0}.py]}}\n", word);
            tests += any_entry(files, number, secrecies[number]);
        }
        files.write("s.yaml",
                    "reference: solution\nx-note: SECRET\n" + variables + programs +
                        "defaults: {env: {KEY: SECRET}, hint: SECRET, steps: [{run: echo SECRET}]}\n" +
                        tests);
        const Suite suite = load_suite(files / "s.yaml");
        const OpenEntries open = choose_open_entries(suite, {});
        RC_ASSERT(std::ssize(open.entries) == std::ranges::count(secrecies, false));

        std::string all = excerpt_of_suite(suite, open.entries);
        for (const auto* paths : {&open.data, &open.files}) {
            for (const std::filesystem::path& path : *paths) {
                all += path.native() + os::try_read(path).value();
            }
        }
        RC_ASSERT(all.find("SECRET") == std::string::npos);
    });
}

TEST(OpenBundle, HoldsNoDefaultThatCasesOrStepsReplace) {
    const Workspace files;
    files.write("d/1.in", "1");
    files.write("d/1.ans", "1");
    files.write("s.yaml",
                R"(defaults: {run: cat, stdin: SECRET, expect: {stdout: SECRET, stderr: {not_contains: oops}}}
tests:
- {name: cases, cases: d/*.in}
- {name: own, stdin: x, expect: {stdout: x}}
- {name: steps, steps: [{stdin: x}, {expect: {stdout: ''}}]}
- {name: secret, hidden: true}
)");
    EXPECT_THAT(excerpt_of_suite(load_suite(files / "s.yaml"), {0, 1, 2}),
                AllOf(HasSubstr("oops"), HasSubstr("cat"), Not(HasSubstr("SECRET"))));
}

std::string excerpt_of_first(const Workspace& files, const std::string& suite) {
    files.write("s.yaml", suite + "\n- {name: secret, hidden: true}\n");
    return excerpt_of_suite(load_suite(files / "s.yaml"), {0});
}

TEST(OpenBundle, HoldsNoDefaultThatTakesNoEffect) {
    const Workspace files;
    files.write("j.sh", "exit 42");
    files.write("SECRET.rc", "0");
    for (const char* name : {"t/1/in", "t/1/out", "t/1/rc"}) {
        files.write(name, "0");
    }
    for (const std::string suite :
         {"defaults: {run: cat, expect: {exit_code: {file: SECRET.rc}}}\ntests:\n- {name: open, cases: t/*/}",
          "programs: {j: {source: j.sh}}\n"
          "defaults: {run: cat, interactor: {program: j, protocol: kattis, args: [SECRET]}}\n"
          "tests:\n- {name: open, steps: [{interactor: {args: [a]}}, {interactor: {args: [b]}}]}"}) {
        EXPECT_THAT(excerpt_of_first(files, suite), AllOf(HasSubstr("cat"), Not(HasSubstr("SECRET"))));
    }
}

TEST(OpenBundle, KeepsTheDefaultsThatDecideATest) {
    const Workspace files;
    EXPECT_THAT(excerpt_of_first(files, "defaults: {run: cat, expect: {verdict: [ok, runtime_error]}}\n"
                                        "tests:\n- {name: t, steps: [{args: [a]}, {expect: {verdict: ok}}]}"),
                HasSubstr("runtime_error"));
    // A program that ends well is compared, whatever verdict was expected.
    EXPECT_THAT(excerpt_of_first(files, "defaults: {run: cat, expect: {stdout: usage}}\n"
                                        "tests:\n- {name: t, expect: {verdict: runtime_error}}"),
                HasSubstr("usage"));
}

TEST(OpenBundle, KeepsTheProtocolOfADefaultCheckerThatItReplaces) {
    const Workspace files;
    files.write("usual.sh", "exit 42");
    files.write("own.sh", "exit 42");
    const std::string excerpt =
        excerpt_of_first(files, "programs: {usual: {source: usual.sh}, own: {source: own.sh}}\n"
                                "defaults: {run: cat, compare: {checker: usual, protocol: kattis}}\n"
                                "tests:\n- {name: t, compare: {checker: own}}");
    EXPECT_THAT(excerpt, Not(HasSubstr("usual")));
    files.write("s.yaml", excerpt);
    EXPECT_EQ(load_suite(files / "s.yaml").entries.front().steps.front().checker.value().protocol,
              Protocol::kattis);
}

TEST(OpenBundle, HoldsOnlyThePointsPatternsThatItsCasesMatch) {
    const Workspace files;
    files.write("reference/r", "");
    files.write("s.yaml", R"(reference: reference
defaults: {run: cat, report: {junit: r.xml}, points: {"*SECRET*": 5, "b*": 2.5, "*": 1}}
tests: [{name: open}, {name: secret, hidden: true}]
)");
    Suite suite = load_suite(files / "s.yaml");
    suite.entries.front().report.value().cases = {"a", "b"};
    files.write("s.yaml", excerpt_of_suite(suite, {0}));
    const auto patterns = load_suite(files / "s.yaml").entries.front().report.value().points_by_pattern;
    ASSERT_EQ(patterns.size(), 2);
    EXPECT_EQ(patterns.front().pattern, "b*");
    EXPECT_EQ(unrounded(patterns.front().points), 2.5);
    EXPECT_EQ(patterns.back().pattern, "*");
}

TEST(OpenBundle, GivesATestWithNoYardstickTheLimitsThatGradingDoes) {
    const Workspace files;
    files.write("solution/main.sh", "");
    const std::string excerpt = excerpt_of_first(
        files, "reference: solution\nprograms: {p: {submission: [main.sh]}}\ndefaults: {program: p}\n"
               "tests:\n- {name: t, limits: {cpu: 10x, wall: 7s}}");
    files.write("s.yaml", "reference: solution\n" + excerpt);
    const Limits limits = load_suite(files / "s.yaml").entries.front().steps.front().limits;
    EXPECT_EQ(limits.cpu, std::nullopt);
    EXPECT_EQ(limits.wall, std::chrono::seconds(7));
}

TEST(OpenBundle, TakesNoLimitFromASkippedCase) {
    const Workspace files;
    for (const char* name : {"solution/main.sh", "t/1.in", "t/2.in", "t/3.in"}) {
        files.write(name, "");
    }
    files.write("s.yaml", R"(reference: solution
programs: {p: {submission: [main.sh]}}
tests: [{name: t, program: p, cases: t/*.in, expect: {stdout: ""}, limits: {cpu: 2x}, skip: {"[13]": gone}}]
)");
    Suite suite = load_suite(files / "s.yaml");
    suite.tests.at(1).yardstick = Usage{.cpu = std::chrono::seconds(1)};
    const std::optional<Duration> graded =
        limits_for(suite.entries.front().steps.front(), suite.tests.at(1)).cpu;
    ASSERT_NE(graded, std::nullopt);
    files.write("s.yaml", "reference: solution\n" + excerpt_of_suite(suite, {0}));
    EXPECT_EQ(load_suite(files / "s.yaml").entries.front().steps.front().limits.cpu, graded);
}

// The points of a bundle whose reference weighs the cases a, b and c as 9, 3 and 0.
std::map<std::string, double> points_in_bundle(const std::string& keys) {
    const Workspace files;
    files.write("reference/r", "");
    files.write("s.yaml",
                "reference: reference\ntests: [{name: t, run: cat, report: {junit: r.xml}, " + keys + "}]");
    Suite suite = load_suite(files / "s.yaml");
    UnitReport& report = suite.entries.front().report.value();
    for (const auto& [name, weight] : {std::pair{"a", 9}, {"b", 3}, {"c", 0}}) {
        report.cases.emplace_back(name);
        report.reference[name].traits =
            std::make_shared<const CaseTraits>(CaseTraits{.weight = to_points(Exact(weight))});
    }
    files.write("s.yaml", excerpt_of_suite(suite, {0}));
    const Suite bundled = load_suite(files / "s.yaml");
    std::map<std::string, double> points;
    for (const PatternPoints& rule : bundled.entries.front().report.value().points_by_pattern) {
        points[rule.pattern] = unrounded(rule.points);
    }
    return points;
}

TEST(OpenBundle, WeighsAFrameworksCasesAsGradingDoes) {
    using ::testing::Pair;
    EXPECT_THAT(points_in_bundle("points: 4"), ElementsAre(Pair("a", 3), Pair("b", 1), Pair("c", 0)));
    EXPECT_THAT(points_in_bundle("points: {'b*': 5}"),
                ElementsAre(Pair("a", 9), Pair("b*", 5), Pair("c", 0)));
    EXPECT_THAT(points_in_bundle("points: {'[ab]': 5}"), ElementsAre(Pair("[ab]", 5), Pair("c", 0)));
    EXPECT_THAT(points_in_bundle("points: 4, skip: {a: gone}"), ElementsAre(Pair("b", 4), Pair("c", 0)));
}

TEST(OpenBundle, NamesNoHiddenCaseThroughTheDefaults) {
    const Workspace files;
    for (const std::string stem : {"t/1", "t/2", "t/3", "h/SECRET"}) {
        files.write(stem + ".in", "");
        files.write(stem + ".ans", "");
    }
    files.write("s.yaml", R"(vars: {why: SECRET}
defaults:
  run: cat
  tags: [{SECRET: slow}]
  known_failure: {"SECRET*": overflows}
  skip: {SECRET: "${why}", "1*": first}
tests:
- {name: open, cases: t/*.in, skip: {"2": second}}
- {name: plain}
- {name: secret, hidden: true, cases: h/*.in}
)");
    const std::string excerpt = excerpt_of_suite(load_suite(files / "s.yaml"), {0, 1});
    EXPECT_THAT(excerpt, Not(HasSubstr("SECRET")));
    files.write("s.yaml", excerpt);
    const Suite bundled = load_suite(files / "s.yaml");
    std::vector<std::string> reasons;
    for (const usbox::Test& test : bundled.tests) {
        const std::string* reason = reason_for_skip(bundled.entries[test.entry], test.name);
        reasons.push_back(reason != nullptr ? *reason : "");
    }
    EXPECT_THAT(reasons, ElementsAre("first", "second", "", ""));
}

TEST(YamlText, ReadsBackAsItWas) {
    for_all([] {
        const yaml::Node text{
            .text = text_from({"a",  " ",      "\n", "\t",     "\r",     "#",    ": ",
                               "-",  "\"",     "'",  "\\",     "*",      "&",    "[",
                               "{",  "~",      "é",  "\u2028", "\u0085", "\x1b", std::string(1, '\0'),
                               "<<", "\uFEFF", "😀"})};
        const yaml::Node key{.text = "key"};
        const yaml::Node list{.kind = yaml::Node::Kind::list, .items = {&text, &text}};
        const std::string source = yaml::to_text({.kind = yaml::Node::Kind::map, .members = {{&key, &list}}});
        Diagnostics diagnostics("s.yaml", source);
        yaml::Tree tree;
        const yaml::Node& read = tree.parse(source, diagnostics);
        RC_ASSERT(read.find("key")->items.at(1)->text == text.text);
    });
}

} // namespace
} // namespace usbox::testing

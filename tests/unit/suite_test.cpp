#include "harness/load/limit_text.hpp"
#include "harness/load/load.hpp"
#include "harness/load/shell_command.hpp"
#include "harness/text/glob.hpp"
#include "tests/unit/property.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

class Loading : public ::testing::Test {
protected:
    Suite load(const std::string& yaml, const LoadOptions& options = {}) {
        files.write("s.yaml", yaml);
        return load_suite(files / "s.yaml", options);
    }

    std::string errors(const std::string& yaml) {
        try {
            load(yaml);
            return "no errors";
        } catch (const InputError& error) {
            return error.what();
        }
    }

    // Of a test with the further keys `keys`.
    std::string errors_in(const std::string& keys) {
        return errors("tests:\n- {name: t, run: cat, " + keys + "}");
    }
    Step step(const std::string& yaml) { return load(yaml).entries.at(0).steps.at(0); }

    Workspace files;
};

TEST_F(Loading, EveryErrorIsListedOnceWithItsPlace) {
    const std::string text = errors("defaults: {limits: {memroy: 1}}\ntests:\n- name: a\n  run: cat\n  run: "
                                    "tac\n- {name: a, run: cat, args: 5}\n");
    EXPECT_THAT(text,
                AllOf(HasSubstr("s.yaml:1:21: error: unknown key \"memroy\"; did you mean \"memory\"?\n"
                                "    defaults: {limits: {memroy: 1}}\n                        ^\n"),
                      HasSubstr("s.yaml:5:3: error: the key \"run\" is repeated; it is first on line 4"),
                      HasSubstr("s.yaml:6:10: error: the test name \"a\" is repeated; it is first on line 3"),
                      HasSubstr("s.yaml:6:29: error: expected a list"), HasSubstr("4 errors in")));
}

TEST_F(Loading, EachKindOfMistakeIsNamed) {
    files.write("data/1.in", "");
    files.write("plain.txt", "");
    for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
             {"Stdin: x", "did you mean \"stdin\"?"},
             {"limits: {wall: 2MiB}", "wall: expected a time"},
             {"limits: {memory: 0}", "write none"},
             {"limits: {processes: 1.5}", "a whole number"},
             {"stdin: {file: plan.txt}", "No such file or directory; did you mean \"plain.txt\"?"},
             {"stdin: [a]", "expected text, but found a list"},
             {"cases: nothing/*.in", "no file matches"},
             {"cases: data/*.in", R"(has no answer; put "1.ans" or "1.out")"},
             {"args: ['${nope}']", "undefined variable \"nope\""},
             {"args: ['${stem}']", "a test with cases"},
             {R"(args: ["a\0"])", "NUL"},
             {"args: [${x}]", "put quotes around"},
             {"binary: cat", "only one of"},
             {"compare: token", "did you mean \"tokens\"?"},
             {"compare: {mode: exact, tolerance: 1}", "only in tokens or json mode"},
             {"compare: {tolerance: -1}", "a number from 0"},
             {"expect: {verdict: harness_error}", "cannot be expected"},
             {"expect: {exit_code: 256}", "0 to 255"},
             {"expect: {signal: SIGSEGF}", "did you mean \"SIGSEGV\"?"},
             {"expect: {stdout: {regex: '('}}", "bad regular expression"},
             {"expect: {files: {../x: a}}", "inside the working folder"},
             {"files: [plain.txt], expect: {stdout: {file: plain.txt}}", "holds expected output"},
             {"files: ['*.yaml']", "holds expected output"},
             {"files: {a: plain.txt, a/b: plain.txt}", "two files would both be"},
             {"mounts: [nowhere]", "cannot mount"},
             {"needs: [t]", "needs forms a cycle: t -> t"},
             {"needs: [u]", "no item of tests is called"},
             {"uses: [p]", "no program is called"},
             {"points: {a: 1}", "need a report"},
             {"expect: {stdout: {}}", "expects nothing"},
             {"expect: {stdout: {contains: []}}", "has no value"},
             {"steps: [{run: '(a)', args: [b]}]", "where they belong"},
             {"report: {junit: r, cases: [a]}, points: {b*: 1}", "no case matches"},
             {"hidden: maybe", "true or false"}}) {
        EXPECT_THAT(errors_in(keys),
                    AllOf(HasSubstr("s.yaml:2:"), HasSubstr(message), HasSubstr("1 error in")))
            << keys;
    }
}

TEST_F(Loading, AFileThatIsNoSuiteSaysWhy) {
    EXPECT_THAT(errors(""), HasSubstr("the file is empty"));
    EXPECT_THAT(errors("name: x"), HasSubstr("has no tests"));
    EXPECT_THAT(errors("- a"), HasSubstr("expected a map"));
    EXPECT_THAT(errors("tests:\n\t- name: a"), HasSubstr("not tabs"));
    EXPECT_THAT(errors("tests:\n- name: caf\xe9\n"), AllOf(HasSubstr("s.yaml:2:"), HasSubstr("UTF-8")));
    EXPECT_THAT(errors("tests: []\n---\ntests: []"), HasSubstr("a second YAML document"));
    EXPECT_THAT(errors("tests: [{name: t, binary: ./s.yaml}]"), HasSubstr("is not executable"));
}

TEST_F(Loading, BombsAreRefused) {
    std::string aliases = "x-0: &a0 [x, x]\n";
    std::string variables = "vars:\n  v0: xx\n";
    for (int level = 1; level < 40; ++level) {
        aliases += fmt::format("x-{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
        variables += fmt::format("  v{0}: ${{v{1}}}${{v{1}}}\n", level, level - 1);
    }
    EXPECT_THAT(errors(aliases), HasSubstr("with its aliases written out"));
    EXPECT_THAT(errors(variables), HasSubstr("with its variables and defaults written out"));
    EXPECT_THAT(errors("tests: " + std::string(100000, '[')), HasSubstr("nested more than 64 deep"));
    EXPECT_THAT(errors("tests: &a [*a]"), HasSubstr("no anchor &a is complete"));
}

TEST_F(Loading, WindowsLineEndsAndABomChangeNothing) {
    const Step loaded = step(
        "\xef\xbb\xbftests:\r\n  - name: t\r\n    run: cat\r\n    stdin: |\r\n      a\r\n      b\r\n\r\n");
    EXPECT_EQ(std::get<Template>(loaded.input).fill(), "a\nb\n");
}

TEST_F(Loading, DefaultsMergeMapsAndReplaceListsAndExclusiveKeys) {
    const Step loaded = step(R"(x-base: &base {limits: {cpu: 2}, env: {B: merged}}
defaults: {binary: cat, args: [a, b], limits: {memory: 1G}, env: {A: default}, expect: {exit_code: 1}, compare: exact}
tests:
- {<<: *base, name: t, run: tac, args: [c], expect: {signal: 9}, compare: {ignore_case: yes}})");
    EXPECT_EQ(std::get<CommandLine>(loaded.launch).words.at(0).fill(), "tac");
    EXPECT_EQ(loaded.arguments.size(), 1);
    EXPECT_EQ(loaded.environment.size(), 2);
    EXPECT_EQ(loaded.limits.memory, mebibytes(1024));
    EXPECT_EQ(loaded.limits.wall, 7s);
    EXPECT_TRUE(std::holds_alternative<Signalled>(loaded.expect.ending.value_or(NonZeroExit{})));
    EXPECT_EQ(loaded.comparison.mode, CompareMode::exact);
    EXPECT_TRUE(loaded.comparison.ignore_case);
}

TEST_F(Loading, TheCommandLineOverridesVariablesThatOthersUse) {
    const Suite suite = load("vars: {a: 1, b: '${a}2'}\ntests: [{name: t, run: cat, args: ['${b}']}]",
                             {.variables = {{"a", "${x}"}}});
    EXPECT_EQ(suite.entries.at(0).steps.at(0).arguments.at(0).fill(), "${x}2");
}

TEST_F(Loading, ATestsOwnExpectationReplacesOnlyWhatItNames) {
    files.write("with/1.in", "");
    files.write("with/1.ans", "");
    files.write("without/1.in", "");
    const auto compares_answer = [&](const std::string& keys) {
        return !load("tests: [{name: t, run: cat, " + keys + "}]")
                    .tests.at(0)
                    .data.value_or(Case{})
                    .answer.empty();
    };
    EXPECT_TRUE(compares_answer("cases: with/*.in, expect: {exit_code: 1}"));
    EXPECT_FALSE(compares_answer("cases: with/*.in, expect: {stdout: x}"));
    EXPECT_FALSE(compares_answer("cases: without/*.in, expect: {verdict: cpu_limit}"));
    EXPECT_THAT(errors_in("cases: '*/*.in', expect: {exit_code: 1}"), HasSubstr("has no answer"));
}

TEST_F(Loading, NeitherAnUnusedAnswerNorAHiddenInputMayBeGivenToAnOpenTest) {
    files.write("d/1.in", "");
    files.write("d/1.ans", "");
    EXPECT_THAT(errors_in("cases: d/*.in, files: [d], expect: {stdout: x}"),
                HasSubstr("holds expected output"));
    EXPECT_THAT(errors_in("files: [d/*.in]}\n- {name: u, run: cat, cases: d/*.in, hidden: true"),
                HasSubstr("is a hidden test's input"));
    EXPECT_EQ(errors_in("cases: d/*.in, args: ['${case}'], hidden: true"), "no errors");
}

TEST_F(Loading, ATestsOwnCommandAndVerdictWinOverDefaultStepsAndEndings) {
    const Step loaded = step("defaults: {steps: [{run: a}], expect: {exit_code: 0}}\ntests: [{name: t, run: "
                             "b, expect: {verdict: wall_limit}}]");
    EXPECT_EQ(std::get<CommandLine>(loaded.launch).words.at(0).fill(), "b");
    EXPECT_FALSE(loaded.expect.ending);
}

TEST_F(Loading, CasesWithTheSameStemAreNamedByTheirFolders) {
    for (const char* name : {"d/a/1.in", "d/a/1.ans", "d/b/c/1.in", "d/b/c/1.ans"}) {
        files.write(name, "");
    }
    const Suite suite = load("tests: [{name: t, run: cat, cases: d/**/*.in}]");
    EXPECT_EQ(suite.tests.at(0).name, "t/a/1");
    EXPECT_EQ(suite.tests.at(1).name, "t/b/c/1");
}

TEST_F(Loading, AProgramsLanguageAndMainFileAreNeverGuessed) {
    files.write("a.py", "");
    files.write("b.py", "");
    files.write("c.py", "if __name__ == '__main__': pass");
    files.write("d.c", "");
    const auto with = [&](const std::string& keys) {
        return errors("programs: {p: {" + keys + "}}\ntests: [{name: t, program: p}]");
    };
    EXPECT_THAT(with("source: [a.py, b.py]"), HasSubstr("set main"));
    EXPECT_EQ(with("source: [a.py, b.py], main: b.py"), "no errors");
    EXPECT_EQ(with("source: [a.py, c.py]"), "no errors");
    EXPECT_THAT(with("source: [a.py, d.c]"), HasSubstr("set language"));
    EXPECT_THAT(with("source: a.py, sanitize: address"), HasSubstr("needs a build of C or C++"));
    EXPECT_THAT(with("source: a.py, language: pyton"), HasSubstr("did you mean \"python\"?"));
}

TEST_F(Loading, AnyTextIsASuiteOrAInputError) {
    for_all([&] {
        const std::string keys = text_from(
            {"name: ",  "run: ",    "steps: ",   "expect: ", "limits: ", "files: ", "cases: ", "stdout: ",
             "needs: ", "report: ", "compare: ", "x, ",      "x, ",      "{",       "}, ",     "[",
             "], ",     "&a ",      "*a ",       "<<: ",     "'${', ",   ", "});
        RC_ASSERT(!errors_in(keys).empty());
    });
}

TEST(LimitText, UnitsMeanWhatTheManualSays) {
    for_all([] {
        const auto count = *rc::gen::inRange<std::uint64_t>(1, 1000);
        const auto [unit, shift] =
            *rc::gen::element(std::pair("", 20), std::pair("KiB", 10), std::pair(" kb", 10),
                              std::pair("M", 20), std::pair("GB", 30));
        Limits limits;
        set_limit(limits, "memory", std::to_string(count) + unit);
        set_limit(limits, "cpu", std::to_string(count) + "ms");
        set_limit(limits, "wall", fmt::format("{}.5m", count));
        RC_ASSERT(limits.memory == Bytes{count << shift});
        RC_ASSERT(limits.cpu == std::chrono::milliseconds(count));
        RC_ASSERT(limits.wall == std::chrono::minutes(count) + 30s);
    });
}

TEST(LimitText, AnyTextIsAPositiveLimitOrAnError) {
    for_all([] {
        Limits limits;
        try {
            set_limit(limits, "wall",
                      text_from({"1", "0", ".", "e", "-", "s", "m", " ", "999999", "nan"}).substr(0, 9));
        } catch (const std::invalid_argument&) {
            return;
        }
        RC_ASSERT(limits.wall > 0s && limits.wall <= 168h);
    });
}

TEST(NaturalOrder, IsATotalOrderInWhichNumbersCount) {
    EXPECT_TRUE(natural_less("a2", "a10"));
    EXPECT_TRUE(natural_less("a09", "a010"));
    for_all([] {
        const auto name = [] { return text_from({"0", "1", "9", "a", "."}).substr(0, 4); };
        const std::string first = name();
        const std::string second = name();
        const std::string third = name();
        RC_ASSERT((natural_less(first, second) != natural_less(second, first)) == (first != second));
        RC_ASSERT(!natural_less(first, second) || !natural_less(second, third) || natural_less(first, third));
    });
}

std::string script_for(std::string_view text) {
    const std::vector<std::string> words = fill_words(shell_command(Template(text)).words, {});
    const auto trap_end = words.size() == 4 ? words[2].find("EXIT; ") : std::string::npos;
    return trap_end != std::string::npos ? words[2].substr(trap_end + 6) : "no shell";
}

TEST(ShellCommand, ExecsItsLastCommandOnlyWhereThatIsSafe) {
    EXPECT_EQ(script_for("./main -x a=b\n"), "no shell");
    EXPECT_EQ(script_for("a && B='x;y' c >out 2>&1 # d; e"), R"(a && B='x;y' exec c >out 2>&1 "$@" # d; e)");
    EXPECT_EQ(script_for("a \"$(b; c)\""), R"x(exec a "$(b; c)" "$@")x");
    EXPECT_EQ(script_for("a; cd b"), R"(a; cd b "$@")");
    EXPECT_EQ(script_for("if a; then b; fi"), "if a; then b; fi");
    EXPECT_EQ(script_for("cat <<END\nx\nEND\n"), "cat <<END\nx\nEND\n");
    EXPECT_THAT(shell_command(Template("cd x; make all | tee log; ./main")).tools,
                ElementsAre("make", "tee"));
}

TEST(ShellCommand, OnlyEverAddsToAScript) {
    for_all([] {
        const std::string text = text_from({"a", " ", ";", "|", "&", "'", "\"", "\\", "$(", ")", "`", "#",
                                            "\n", "X=1", "<", "if"}) +
                                 ";";
        const std::string script = script_for(text);
        std::size_t found = 0;
        for (const char character : script) {
            found += found < text.size() && text[found] == character ? 1U : 0U;
        }
        RC_ASSERT(found == text.size());
    });
}

} // namespace
} // namespace usbox::testing

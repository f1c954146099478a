// The run command: what a suite's keys and the options do.

#include "tests/e2e/harness.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using Running = HarnessTest;

constexpr const char* three_tests =
    "tests: [{name: a, run: 'true'}, {name: b, run: 'false'}, {name: c, run: 'true', needs: a}]";

TEST_F(Running, ResultsStandInSuiteOrderWhateverEndsFirst) {
    const Finished finished =
        run("tests: [{name: slow, run: sleep 0.2}, {name: fast, run: 'true'}, {name: bad, run: 'false'}]",
            {"-j3"});
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_THAT(finished.names(), ElementsAre("slow", "fast", "bad"));
    EXPECT_EQ(finished.at("/format"), "1");
    EXPECT_EQ(finished.at("/suite"), R"("suite")");
    EXPECT_EQ(finished.at("/complete"), "true");
}

TEST_F(Running, InputArgumentsEnvironmentAndFilesReachTheProgram) {
    files.write("words.txt", "from a file\n");
    files.write("tree/inner/leaf", "leaf\n");
    EXPECT_TRUE(exits(run(R"(vars: {word: hello}
tests:
- {name: stdin, binary: cat, stdin: {file: words.txt}, expect: {stdout: from a file}}
- {name: args, binary: printf, args: ['%s|', 007, no, 'a b', '${word}', '$${word}'], expect: {stdout: '007|no|a b|hello|${word}|'}}
- {name: env, binary: printenv, args: [MODE, TZ], env: {MODE: fast, TZ: CET}, expect: {stdout: "fast\nCET"}}
- {name: files, run: find . -type f, files: [words.txt, tree], compare: unordered, expect: {stdout: "./tree/inner/leaf\n./words.txt"}}
- {name: renamed, run: cat in/put, files: {in/put: words.txt}, expect: {stdout: from a file}}
- {name: empty, run: ls -A, expect: {stdout: ''}}
)",
                          {"-j1"}),
                      0));
}

TEST_F(Running, CasesAreNamedByStemInNaturalOrder) {
    for (const char* stem : {"10", "9", "a b;$(false)"}) {
        files.write(fmt::format("data/{}.in", stem), stem);
        files.write(fmt::format("data/{}.out", stem), stem);
    }
    const Finished finished = run(R"(tests:
- {name: stdin, binary: cat, cases: data/*.in}
- {name: shell, run: 'cat ${case} >copy; cmp copy "${case}" && cat ''${stem}.in''', cases: data/a*.in, stdin: ''}
- {name: file, run: [cp, '${case}', '${stem}.copy'], cases: data/9.in, expect: {files: {'${stem}.copy': {file: 'data/${stem}.out'}}}}
)");
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(finished.names(),
                ElementsAre("stdin/9", "stdin/10", "stdin/a b;$(false)", "shell/a b;$(false)", "file/9"));
}

TEST_F(Running, AnEndingIsJudgedBeforeTheOutput) {
    const Finished finished = run(R"(defaults: {binary: bin/act}
tests:
- {name: code, args: [exit, 3], expect: {exit_code: 3}}
- {name: nonzero, args: [exit, 3], expect: {exit_code: nonzero}}
- {name: signal, args: [raise, 6], expect: {signal: SIGABRT}}
- {name: zero, args: [exit, 0], expect: {exit_code: nonzero}}
- {name: crash, args: [print, 1, raise, 11], expect: {stdout: 2}}
- {name: too quick, args: [exit, 0], expect: {verdict: time_limit}}
- {name: other signal, args: [raise, 6], expect: {verdict: runtime_error, signal: SIGSEGV}}
- {name: other words, args: [exit, 3], expect: {verdict: runtime_error, exit_code: 3, stderr: usage}}
- {name: early, steps: [{args: [raise, 11]}, {args: [exit, 3]}], expect: {verdict: runtime_error, exit_code: 3}}
- {name: '127', args: [exit, 127]}
)");
    for (const char* name : {"code", "nonzero", "signal"}) {
        EXPECT_EQ(finished[name].verdict, "ok");
    }
    EXPECT_EQ(finished["zero"].message, "ended with exit code 0, not a nonzero exit code");
    EXPECT_EQ(finished["crash"].verdict, "runtime_error");
    EXPECT_EQ(finished["too quick"].status, "failed");
    EXPECT_EQ(finished["too quick"].message, "expected wall_limit or cpu_limit");
    for (const char* name : {"other signal", "other words", "early"}) {
        EXPECT_EQ(finished[name].status, "failed") << name;
    }
    EXPECT_EQ(finished["127"].verdict, "runtime_error");
}

TEST_F(Running, AShellNeverTurnsASignalIntoAnExitCodeOrParsesArguments) {
    const Finished finished = run(R"(defaults: {files: [bin/act], expect: {signal: SIGSEGV}}
tests:
- {name: simple, run: ./act raise 11}
- {name: redirected, run: A=1 ./act raise 11 </dev/null 2>&1}
- {name: last, run: cd . && ./act, args: [raise, 11]}
- {name: first, run: ./act raise 11 && ./act exit 0}
- {name: piped, run: cd . || exit 1; echo raise 11 | ./act}
- {name: own code, run: true; exit 139, expect: {exit_code: 139}}
- {name: looped, run: 'for x in 1; do ./act raise 11; done'}
- {name: lines, run: "true\n./act raise 11 # a comment\n"}
- {name: code, run: 'true; ./act exit 139', expect: {exit_code: 139}}
- {name: arguments, run: 'true; printf "%s|"', args: ['$HOME;', '*', "'"], expect: {exit_code: 0, stdout: "$HOME;|*|'|"}}
- {name: own use, run: 'echo "$1" | tr a b', args: [a], expect: {exit_code: 0, stdout: b}}
)");
    EXPECT_TRUE(exits(finished, 0));
}

TEST_F(Running, StepsShareAFolderAndStopAtTheFirstFailure) {
    const Finished finished = run(R"(tests:
- {name: shared, steps: [{run: echo 1 >f}, {run: 'kill -9 $$', expect: {signal: KILL}}, {run: cat f}], expect: {stdout: 1}}
- {name: stops, steps: [{run: echo 1, expect: {stdout: 2}}, {run: sleep 100}]}
- {name: unmade, steps: [{run: 'true'}, {run: ./made}]}
)");
    EXPECT_EQ(finished["shared"].status, "passed");
    EXPECT_EQ(finished["stops"].message,
              R"(step 1: stdout line 1: expected "2", got "1"; one number is off by 1)");
    EXPECT_EQ(finished["unmade"].verdict, "runtime_error");
}

TEST_F(Running, PointsAreExactAndFollowScoringAndNeeds) {
    for (const char* stem : {"1", "2", "3"}) {
        files.write(fmt::format("{}.in", stem), stem);
        files.write(fmt::format("{}.ans", stem), stem);
    }
    const Finished finished = run(R"(defaults: {cases: '*.in', points: 10}
tests:
- {name: thirds, run: cat}
- {name: sum, run: tr 3 4}
- {name: all, run: tr 3 4, scoring: all}
- {name: blocked, run: cat, needs: [thirds, sum]}
)");
    EXPECT_EQ(finished["thirds/1"].points, 3.33);
    EXPECT_EQ(finished["all/1"].points, 0);
    EXPECT_EQ(finished["blocked/1"].status, "skipped");
    EXPECT_EQ(finished["blocked/1"].message, R"(needs "sum", which did not pass)");
    EXPECT_EQ(finished.at("/score"), "16.67");
    EXPECT_EQ(finished.at("/max_score"), "40");
}

TEST_F(Running, AFilterBringsPrerequisitesAlongAndMustSelectSomething) {
    EXPECT_THAT(run(three_tests, {"--filter", "c"}).names(), ElementsAre("a", "c"));
    EXPECT_EQ(run(three_tests, {"--list", "--filter", "[ab]"}).out, "a\nb\n");
    EXPECT_TRUE(exits(run(three_tests, {"--filter", "d"}), 2));
}

TEST_F(Running, FailFastSaysWhatNeverRan) {
    const Finished finished = run(three_tests, {"--fail-fast", "-j1"});
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_EQ(finished["c"].status, "skipped");
    EXPECT_EQ(finished.at("/complete"), "false");
}

TEST_F(Running, AHarnessErrorWinsOverAFailure) {
    EXPECT_TRUE(exits(run("tests: [{name: a, run: 'false'}, {name: b, binary: no-such-program}]"), 3));
}

TEST_F(Running, BadUsageOrABadSuiteRunsNothing) {
    for (const Words& options : {Words{"-j", "0"},
                                 {"--isolation", "strong"},
                                 {"--set", "typo=1"},
                                 {"--set", "novalue"},
                                 {"--frobnicate"}}) {
        EXPECT_TRUE(exits(run(three_tests, options), 2)) << options.front();
    }
    const Finished finished = run("tests:\n  - name: a\n    binry: cat\n");
    EXPECT_TRUE(exits(finished, 2));
    EXPECT_THAT(finished.err, HasSubstr("suite.yaml:3:5: error: unknown key \"binry\"; did you mean "
                                        "\"binary\"?\n        binry: cat\n        ^\n"));
    EXPECT_TRUE(exits(harness({"missing.yaml"}), 2));
    EXPECT_FALSE(files.has("out"));
}

TEST_F(Running, EachSuiteGetsItsOwnFolderAndOneJunitFileHoldsAll) {
    files.write("one.yaml", "tests: [{name: t, run: 'true'}]");
    files.write("two.yaml", "name: ../second\ntests: [{name: ../../t, run: 'false'}]");
    EXPECT_TRUE(exits(harness({"run", "one.yaml", "two.yaml", "--junit", "ci/all.xml", "--logs"}), 1));
    EXPECT_TRUE(files.has("usbox-out/one/logs/t.log"));
    EXPECT_TRUE(files.has("usbox-out/%2E.%2Fsecond/logs/%2E./%2E./t.log"));
    EXPECT_THAT(files.read("ci/all.xml"), HasSubstr(R"(<testsuites tests="2" failures="1")"));
}

TEST_F(Running, TheDefaultNumberOfWorkersFollowsAffinityAndMemory) {
    files.write("suite.yaml", three_tests);
    EXPECT_THAT(
        start({"sh", "-c",
               R"x(taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" bin/usbox-harness suite.yaml)x"})
            .wait()
            .out,
        HasSubstr("on 1 worker "));
    EXPECT_THAT(run(std::string("defaults: {limits: {memory: 1000GiB}}\n") + three_tests).out,
                HasSubstr("on 1 worker "));
}

TEST_F(Running, AFloodOnStderrKeepsItsLastLineAndLittleMemory) {
    const std::string suite = "tests: [{{name: t, binary: bin/act, args: [stderr, {}, exit, 1], limits: "
                              "{{output: 128, wall: 1m}}}}]";
    const double at_rest = run(fmt::format(fmt::runtime(suite), 2)).peak_mib;
    const Finished finished = run(fmt::format(fmt::runtime(suite), 100));
    EXPECT_THAT(finished["t"].errors, ::testing::EndsWith("the last line\n"));
    EXPECT_THAT(files.read("out/junit.xml"), HasSubstr("the last line"));
    EXPECT_LT(finished.peak_mib, at_rest + 30);
}

TEST_F(Running, ATinyProgramsMemoryIsItsOwnWhileTheHarnessHoldsMuch) {
    const Finished finished = run(fmt::format(
        "tests: [{{name: t, binary: bin/add, stdin: 1 2, expect: {{stdout: {{not_contains: {}}}}}}}]",
        std::string(std::size_t{24} << 20, 'x')));
    EXPECT_GT(finished.peak_mib, 48);
    EXPECT_LT(finished["t"].memory_mib, 4);
}

TEST_F(Running, UpdateExpectedWritesOnlyFromRunsThatEndedWell) {
    for (const char* name : {"new", "stale", "same", "crash"}) {
        files.write(fmt::format("data/{}.in", name),
                    name == std::string("crash") ? "print 7 raise 11" : "print 7");
    }
    files.write("data/stale.out", "6\n");
    files.write("data/same.out", "7  \r\n");
    const std::string suite = R"(tests:
- {name: data, binary: bin/act, cases: data/*.in}
- {name: file, run: echo made >f, expect: {files: {f: {file: golden/f.txt}}}}
- {name: slow, run: echo 1; sleep 9, limits: {wall: 50ms}, expect: {stdout: {file: slow.txt}}}
- {name: own input, run: tr 7 8, stdin: {file: data/new.in}, expect: {stdout: {file: data/new.in}}}
- {name: known wrong, run: echo 1, expect: {verdict: wrong_answer, stdout: {file: data/same.out}}}
)";
    EXPECT_TRUE(exits(run(suite), 2));
    const Finished finished = run(suite, {"--update-expected"});
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_THAT(finished.out, AllOf(HasSubstr("CREATED " + files / "data/new.out"),
                                    HasSubstr("UPDATED " + files / "data/stale.out"),
                                    HasSubstr("3 expected files written")));
    EXPECT_EQ(files.read("data/stale.out"), "7\n");
    EXPECT_EQ(files.read("data/same.out"), "7  \r\n");
    EXPECT_EQ(files.read("golden/f.txt"), "made\n");
    EXPECT_FALSE(files.has("data/crash.out") || files.has("slow.txt"));
}

TEST_F(Running, UpdateExpectedRefusesTwoTestsThatDisagree) {
    const Finished finished = run("defaults: {expect: {stdout: {file: golden}}}\ntests: [{name: a, run: echo "
                                  "1}, {name: b, run: echo 2}]",
                                  {"--update-expected", "-j1"});
    EXPECT_THAT(finished["b"].message, HasSubstr("another test wrote"));
    EXPECT_EQ(files.read("golden"), "1\n");
}

TEST_F(Running, AnAnswerSavedAsUtf16IsNotTheProgramsFault) {
    files.write("answer", std::string("\xff\xfe"
                                      "1\0\n\0",
                                      6));
    const Row row = run("tests: [{name: t, run: echo 1, expect: {stdout: {file: answer}}}]")["t"];
    EXPECT_EQ(row.verdict, "harness_error");
    EXPECT_THAT(row.message, HasSubstr("UTF-16"));
}

constexpr const char* hostile_suite = R"(name: "a.b<&>\e"
tests:
- {name: "bytes \e[31m ]]>", run: [printf, '\033[31m\000]]>\357\277\276\340'], expect: {stdout: x}}
- {name: nul, run: [printf, '42\n\000\000'], expect: {stdout: "42\n"}}
- {name: error, binary: no-such-program}
- {name: skipped, run: 'true', needs: nul}
- {name: passed, run: 'true'}
)";

TEST_F(Running, HostileBytesStayTextInEveryReport) {
    const Finished finished = run(hostile_suite);
    const std::string shown = R"(\x1b[31m\x00]]>\u{fffe}\xe0)";
    EXPECT_EQ(finished[R"(bytes \x1b[31m ]]>)"].output, shown);
    EXPECT_THAT(finished.out, AllOf(HasSubstr(shown), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(files.read("out/junit.xml"),
                AllOf(HasSubstr(R"(\x1b[31m\x00]]&gt;\u{fffe}\xe0)"), Not(HasSubstr("\x1b"))));
    EXPECT_THAT(finished["nul"].message,
                StartsWith(R"(stdout line 2: expected the end of the output, got "\x00\x00")"));
}

// Jenkins's schema is not ours to distribute.
TEST_F(Running, TheJunitFileFollowsTheSchemaNamedByUsboxTestJunitXsd) {
    const char* schema = ::secure_getenv("USBOX_TEST_JUNIT_XSD");
    SKIP_WITHOUT(schema != nullptr ? schema : "USBOX_TEST_JUNIT_XSD", "/usr/bin/xmllint");
    EXPECT_TRUE(exits(run(hostile_suite), 3));
    EXPECT_TRUE(exits(start({"xmllint", "--noout", "--schema", schema, "out/junit.xml"}).wait(), 0));
}

TEST_F(Running, ATerminalGetsABarAndColourUnlessNoColorIsSet) {
    SKIP_WITHOUT("/usr/bin/script");
    files.write("suite.yaml", three_tests);
    const auto on_terminal = [&](const char* variable) {
        return start({"env", "TERM=xterm", variable, "script", "-qec", "bin/usbox-harness suite.yaml",
                      "/dev/null"})
            .wait()
            .out;
    };
    EXPECT_THAT(on_terminal("NO_COLOR="),
                AllOf(HasSubstr("0/3"), HasSubstr("\x1b[31m"), Not(HasSubstr("PASS"))));
    EXPECT_THAT(on_terminal("NO_COLOR=1"), AllOf(HasSubstr("0/3"), Not(HasSubstr("\x1b[31m"))));
}

TEST_F(Running, AClosedStdoutDoesNotCostTheReports) {
    files.write("suite.yaml", three_tests);
    EXPECT_EQ(start({"sh", "-c", "bin/usbox-harness suite.yaml --out out <&- >&- 2>&-"}).wait().rows.size(),
              3);
    EXPECT_EQ(start({"sh", "-c", "bin/usbox-harness suite.yaml --out out | true"}).wait().rows.size(), 3);
}

} // namespace
} // namespace usbox::testing

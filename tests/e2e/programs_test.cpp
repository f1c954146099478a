// Builds, languages, sanitizers and the reports of test frameworks.

#include "tests/e2e/harness.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

namespace fs = std::filesystem;

class Programs : public HarnessTest {
protected:
    void SetUp() override {
        SKIP_WITHOUT("/usr/bin/cc", "/usr/bin/make");
        HarnessTest::SetUp();
    }

    // Builds main.c with the further keys `program`, and runs it with the keys `test`.
    Finished build_and_run(const std::string& source, const std::string& program = "",
                           const std::string& test = "") {
        files.write("main.c", source);
        return run(fmt::format(
            "programs: {{p: {{source: main.c, {}}}}}\ntests: [{{name: t, program: p, {}}}]", program, test));
    }
};

TEST_F(Programs, ABuildErrorCarriesTheCompilersMessageAndWarningsAreKept) {
    const Finished broken = build_and_run("int main(void) { return x; }");
    EXPECT_TRUE(exits(broken, 1));
    EXPECT_EQ(broken["t"].verdict, "build_error");
    EXPECT_THAT(broken["t"].message, AllOf(StartsWith("p: main.c:1:"), HasSubstr("undeclared")));

    const Finished warned = build_and_run("int main(void) { int idle; }");
    EXPECT_TRUE(exits(warned, 0));
    EXPECT_THAT(warned.at("/builds/0/log"), HasSubstr("unused variable"));
}

TEST_F(Programs, ABuildSeesNoAnswerAndCannotRunAway) {
    files.write("answer", "the_secret_answer\n");
    const Row nosy = build_and_run(fmt::format("#include \"{}\"\n", files / "answer"), "mounts: [.]",
                                   "expect: {stdout: {file: answer}}")["t"];
    EXPECT_EQ(nosy.verdict, "build_error");
    EXPECT_THAT(nosy.details, Not(HasSubstr("the_secret_answer")));

    const Row endless =
        build_and_run("#include </dev/zero>\n", "limits: {memory: 128, address_space: 2GiB}")["t"];
    EXPECT_EQ(endless.verdict, "build_error");
    EXPECT_THAT(endless.message, HasSubstr("memory limit"));
}

TEST_F(Programs, AMissingToolchainIsAHarnessError) {
    files.write("Makefile", "main:\n\tno-such-cc main.c\n");
    for (const char* build :
         {"build: [no-such-cc, main.c]", "build: true && no-such-cc main.c", "build: make, files: [Makefile]",
          "build: [bash, -c, no-such-cc]", "build: true; /opt/no-such-cc"}) {
        const Row row = build_and_run("int main(void) {}", build)["t"];
        EXPECT_EQ(row.verdict, "harness_error") << build;
        EXPECT_THAT(row.message, HasSubstr("no-such-cc"));
    }
}

TEST_F(Programs, ABuildThatMakesNoProgramIsABuildError) {
    EXPECT_EQ(build_and_run("", "build: 'true'")["t"].message, "p: the build ended well, but made no ./main");
    EXPECT_EQ(build_and_run("", "build: echo junk >main")["t"].verdict, "runtime_error");
}

TEST_F(Programs, BuildsAreCachedBySourceCommandAndToolchain) {
    const auto is_cached = [&](const std::string& source, const std::string& flag) {
        const Finished finished = build_and_run(
            source, fmt::format("mounts: [tools], build: [own-cc, -o, main, main.c, {}]", flag));
        EXPECT_TRUE(exits(finished, 0));
        return finished.at("/builds/0/cached") == "true";
    };
    files.write("tools/bin/own-cc", "#!/bin/sh\nexec cc \"$@\"\n", 0755);
    EXPECT_FALSE(is_cached("int main(void) {}", "-O1"));
    EXPECT_TRUE(is_cached("int main(void) {}", "-O1"));
    EXPECT_FALSE(is_cached("int main(void) {}", "-O2"));
    EXPECT_FALSE(is_cached("int main(void) { }", "-O1"));
    files.write("tools/bin/own-cc", "#!/bin/sh\nexec cc -g \"$@\"\n", 0755);
    EXPECT_FALSE(is_cached("int main(void) {}", "-O1"));

    for (const fs::directory_entry& entry : fs::directory_iterator(files / "out/.builds")) {
        fs::resize_file(entry.path() / "files/main", 100);
    }
    EXPECT_FALSE(is_cached("int main(void) {}", "-O1"));
}

TEST_F(Programs, ALargeProgramIsLinkedAndCannotBeChanged) {
    files.write("main.c", "char large[1 << 20] = {1};\nint main(void) { return large[1]; }");
    EXPECT_TRUE(exits(run("programs: {p: {source: main.c}}\n"
                          "tests: [{name: t, uses: p, run: 'test -L main && ! (echo >>main) && ./main', "
                          "limits: {disk: 64KiB}}]"),
                      0));
}

TEST_F(Programs, WhatABuildLeavesCannotLeadOutside) {
    files.write("answer", "secret\n");
    files.write("build.sh", fmt::format("echo 1 >real; ln -s real inner; ln -s {} outer; ln -s {} folder; ln "
                                        "-s folder/answer through; mkfifo fifo",
                                        files / "answer", files.path().native()));
    EXPECT_TRUE(exits(run("programs: {p: {source: build.sh, build: sh build.sh}}\n"
                          "tests: [{name: t, uses: p, run: 'ls; cat inner', expect: {stdout: "
                          "\"build.sh\\ninner\\nreal\\n1\"}}]"),
                      0));
}

TEST_F(Programs, ASuiteCanAddAndChangeLanguages) {
    files.write("hello.awk", "BEGIN { print \"hello\" }");
    files.write("main.c", "int main(void) { return CODE; }");
    files.write("slow.sh", "sleep 0.3");
    EXPECT_TRUE(exits(run(R"(languages:
  awk: {extensions: [awk], run: [awk, -f, '${main}']}
  c: {build: 'cc -DCODE=7 -o main ${sources}'}
  shell: {time_multiplier: 100}
programs: {a: {source: hello.awk}, c: {source: main.c}, s: {source: slow.sh}}
tests:
- {name: added, program: a, expect: {stdout: hello}}
- {name: changed, program: c, expect: {exit_code: 7}}
- {name: multiplied, program: s, limits: {wall: 100ms}}
)"),
                      0));
}

constexpr const char* sanitized = "sanitize: [address, undefined]";

TEST_F(Programs, SanitizersReportLeaksOverflowsAndUndefinedBehaviour) {
    for (const auto& [body, finding] :
         {std::pair("for (int i = 0; i < 9; ++i) { char* p = malloc(9); p = 0; }", "leaked"),
          {"char* p = malloc(1); free(p); return *p;", "heap-use-after-free"},
          {"int n = 2147483647; n += count;", "signed integer overflow"}}) {
        const Row row = build_and_run(
            fmt::format("#include <stdlib.h>\nint main(int count, char** words) {{ {} }}", body), sanitized,
            "limits: {memory: 256}, env: {ASAN_OPTIONS: verbosity=0}")["t"];
        EXPECT_EQ(row.verdict, "sanitizer_error") << body;
        EXPECT_THAT(row.message, HasSubstr(finding));
        EXPECT_THAT(row.details, HasSubstr("main.c"));
    }
    EXPECT_EQ(build_and_run("int main(int count, char** words) { return 1 << (count + 40) & 0; }",
                            "sanitize: undefined")["t"]
                  .verdict,
              "sanitizer_error");
}

TEST_F(Programs, PrintedTextEarnsNoSanitizerVerdictAndMemoryIsStillLimited) {
    EXPECT_EQ(build_and_run(R"(#include <stdio.h>
int main(void) { fputs("==1==ERROR: AddressSanitizer: x\na.c:1:1: runtime error: y\n", stderr); })",
                            sanitized)["t"]
                  .verdict,
              "ok");
    const std::string allocates = "#include <stdlib.h>\n#include <string.h>\nvoid* kept[256];\n"
                                  "int main(void) {{ for (int i = 0; i < 256; ++i) {{ kept[i] = "
                                  "memset(malloc(1 << 20), 1, 1 << 20); {} }} }}";
    EXPECT_EQ(build_and_run(fmt::format(fmt::runtime(allocates), ""), sanitized, "limits: {memory: 64}")["t"]
                  .verdict,
              "memory_limit");
    EXPECT_EQ(build_and_run(fmt::format(fmt::runtime(allocates), "free(kept[i]);"), sanitized,
                            "limits: {memory: 64, wall: 1m}")["t"]
                  .verdict,
              "ok");
}

TEST_F(Programs, AnUninstrumentedProgramIsAnError) {
    for (const char* build : {"/usr/bin/cc -o main main.c", "/usr/bin/cc -c main.c && cc -o main main.o",
                              "/usr/bin/cc -c main.c && cc -o main main.o -x c /dev/null"}) {
        const Row row =
            build_and_run("int main(void) {}", fmt::format("{}, build: {}", sanitized, build))["t"];
        EXPECT_EQ(row.verdict, "harness_error") << build;
        EXPECT_THAT(row.message, HasSubstr("came out without sanitizers"));
    }
}

TEST_F(Programs, ALibraryOrInterpreterOutsideTheSandboxNamesTheMountToAdd) {
    files.write("lib/answer.c", "int answer(void) { return 0; }");
    files.write("main.c", "int answer(void); int main(void) { return answer(); }");
    files.write("env/bin/own-sh", "#!/bin/sh\n", 0755);
    files.write("script", "#!" + files / "env/bin/own-sh\n", 0755);
    files.write("windows", "#!/bin/sh\r\n", 0755);
    ASSERT_TRUE(exits(
        start({"sh", "-c",
               "cc -shared -fPIC -o lib/libanswer.so lib/answer.c && cc -o lost main.c -Llib -lanswer && "
               "cc -o main main.c -Llib -lanswer -Wl,-rpath,'$ORIGIN/lib'"})
            .wait(),
        0));
    const Finished finished = run(R"(defaults: {expect: {verdict: [ok, runtime_error]}}
tests:
- {name: library, binary: ./main}
- {name: library mounted, binary: ./main, mounts: [lib], expect: {verdict: ok}}
- {name: lost, binary: ./lost}
- {name: found, binary: ./lost, mounts: [lib], env: {LD_LIBRARY_PATH: '${suite_dir}/lib'}, expect: {verdict: ok}}
- {name: script, binary: ./script}
- {name: script mounted, binary: ./script, mounts: [env], expect: {verdict: ok}}
- {name: on the path, binary: own-sh, mounts: [env], expect: {verdict: ok}}
- {name: windows, binary: ./windows}
)");
    EXPECT_THAT(finished["library"].message, HasSubstr(fmt::format("add `mounts: [{}]`", files / "lib")));
    EXPECT_THAT(finished["script"].message, HasSubstr(fmt::format("add `mounts: [{}]`", files / "env")));
    EXPECT_THAT(finished["lost"].message, HasSubstr("needs libanswer.so"));
    EXPECT_THAT(finished["windows"].message, HasSubstr("Windows line ends"));
    EXPECT_THAT(finished.out, HasSubstr("4 passed, 4 could not be judged"));
}

class Frameworks : public HarnessTest {
protected:
    Finished with_report(const std::string& script, const std::string& more) {
        files.write("script.sh", script);
        return run(fmt::format("tests: [{{name: unit, files: [script.sh], run: sh script.sh, {}}}]", more));
    }
};

TEST_F(Frameworks, OnlyListedCasesCountAndAMissingOneHasFailed) {
    const Finished finished = with_report(
        R"(echo '<testsuite><testcase name="basic"/><testcase name="extra"/>
<testcase name="skips"><skipped/></testcase><testcase name="fails"><failure message="1 != 2">trace</failure></testcase></testsuite>' >r.xml; exit 1)",
        "report: {junit: r.xml, cases: [basic, skips, fails, absent]}, points: {'bas*': 5, '*': 2}");
    EXPECT_THAT(finished.names(), ElementsAre("unit/basic", "unit/skips", "unit/fails", "unit/absent"));
    EXPECT_EQ(finished["unit/fails"].message, "1 != 2");
    EXPECT_EQ(finished["unit/absent"].message, "is missing from the report");
    EXPECT_EQ(finished.at("/score"), "5");
    EXPECT_EQ(finished.at("/max_score"), "11");
}

TEST_F(Frameworks, AnExitOfZeroWithoutAGoodReportFailsEveryCase) {
    for (const char* script : {"exit 0", "echo '<testsuite>' >r.xml", "echo '<testsuite/>' >r.xml",
                               "mkfifo r.xml", "echo '<testcase name=\"a\"><skipped/></testcase>' >r.xml"}) {
        const Finished finished = with_report(script, "report: {junit: r.xml, cases: [a, b]}");
        EXPECT_EQ(finished["unit/b"].status, "failed") << script;
        EXPECT_EQ(with_report(script, "report: {junit: r.xml}")["unit"].status, "failed") << script;
    }
}

TEST_F(Frameworks, OneThatIsNotInstalledIsAHarnessError) {
    SKIP_WITHOUT("/usr/bin/python3");
    EXPECT_EQ(run("tests: [{name: unit, run: python3 -m no_such_framework, report: {junit: r.xml}}]")["unit"]
                  .verdict,
              "harness_error");
}

TEST_F(Frameworks, ABrokenLimitFailsEveryCaseWhateverTheReportSays) {
    const Finished finished = with_report(R"(echo '<testcase name="a"/>' >r.xml; yes)",
                                          "report: {junit: r.xml, cases: [a]}, limits: {output: 1}");
    EXPECT_EQ(finished["unit/a"].verdict, "output_limit");
}

TEST_F(Frameworks, AStudentsTopLevelExitEarnsNothingFromUnittestCases) {
    SKIP_WITHOUT("/usr/lib/python3/dist-packages/pytest");
    files.write("test_hw.py", "import unittest, hw\nclass T(unittest.TestCase):\n    def test_one(self): "
                              "self.assertEqual(hw.one(), 1)\n");
    files.write("solution/report.xml", R"(<testcase name="test_one"/>)");
    const std::string suite =
        "reference: solution\nprograms: {p: {submission: '*'}}\n"
        "tests: [{name: unit, uses: p, files: [test_hw.py], run: python3 -m pytest --junitxml=report.xml, "
        "report: {junit: report.xml, cases: [test_one]}}]";
    for (const auto& [code, status] : {std::pair("def one(): return 1", "passed"),
                                       {"exit()", "failed"},
                                       {"import os; os._exit(0)", "failed"}}) {
        files.write("solution/hw.py", code);
        EXPECT_EQ(run(suite)["unit/test_one"].status, status) << code;
    }
}

} // namespace
} // namespace usbox::testing

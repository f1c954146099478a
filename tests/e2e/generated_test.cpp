// Generated tests, and the audit of a class's fixed ones.

#include "tests/e2e/grading.hpp"

#include <nlohmann/json.hpp>

namespace usbox::testing {
namespace {

using Json = nlohmann::json;

// The generator prints its size, which the programs are to double. Twelve inputs are 1, 10, 19 ... 100.
constexpr const char* doubles = "read n; echo $((2 * n))";

std::string wrong_if(const std::string& condition) {
    return fmt::format("read n; if [ $(({})) = 1 ]; then echo no; else echo $((2 * n)); fi", condition);
}

class Generated : public Grading {
protected:
    Generated() {
        // Its seed shows in its spaces, so the harness need not wait to see whether it reads the clock.
        files.write("gen.sh", R"(printf "%d%$(($1 % 2))s\n" $2 '')");
        files.write("solution/main.sh", doubles);
        files.write("check.sh", "exit 42");
        write_suite();
    }

    void write_suite(const std::string& keys = "points: 2", const std::string& settings = "count: 12") const {
        files.write("hw.yaml", fmt::format(R"(name: hw
reference: solution
programs:
  student: {{submission: [main.sh], build: '', run: sh main.sh}}
  gen: {{source: gen.sh, build: '', run: sh gen.sh}}
  check: {{source: check.sh, build: '', run: sh check.sh}}
defaults: {{program: student}}
tests:
- {{name: one, stdin: "1\n", expect: {{stdout: 2}}, points: 4}}
- {{name: two, stdin: "2\n", expect: {{stdout: 4}}, points: 4}}
- {{name: random, generate: {{program: gen, {}}}, {}}}
)",
                                           settings, keys));
    }

    void submit(const std::string& id, const std::string& script) const {
        files.write("class/" + id + "/main.sh", script);
    }

    static Json random_of(const Finished& finished, const Json& id) {
        const Json results = Json::parse(finished.json);
        for (const Json& test : results.at("tests")) {
            if (test.at("name") == "random" && test.at("submission") == id) {
                return test;
            }
        }
        throw std::runtime_error("no such result\n" + finished.out + finished.err);
    }
    static int input_of(const Json& test) { return std::stoi(test.at("input").get<std::string>()); }

    [[nodiscard]] Words suggested(const std::string& out = "out") const {
        Words texts;
        for (const auto& file : std::filesystem::directory_iterator(files.path() / out / "suggested")) {
            const std::string name = out + "/suggested/" + file.path().filename().native();
            texts.push_back(
                fmt::format("{}{}", std::stoi(files.read(name)), file.path().extension().native()));
        }
        std::ranges::sort(texts);
        return texts;
    }

    void submit_a_class() const {
        submit("ann", doubles);
        submit("bob", wrong_if("n > 30"));
        submit("cat", wrong_if("n == 19 || n == 64"));
        submit("dan", wrong_if("n > 1"));
    }
};

TEST_F(Generated, AFailureShowsTheSmallestInputThatFails) {
    submit("ann", doubles);
    submit("bob", wrong_if("n > 30"));
    const Finished finished = grade("class");
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_EQ(scores(finished), "ann=10 bob=8");
    const Json failure = random_of(finished, "bob");
    EXPECT_EQ(failure.at("command"), "sh main.sh");
    EXPECT_EQ(failure.at("size"), input_of(failure));
    EXPECT_GT(input_of(failure), 30);
    const Words generate{"sh", "gen.sh", failure.at("seed").dump(), failure.at("size").dump()};
    EXPECT_EQ(start(generate).wait().out, failure.at("input").get<std::string>());
    EXPECT_EQ(failure.at("input").get<std::string>().size(), std::string("37\n").size());
    EXPECT_THAT(files.read("out/feedback/bob.txt"), AllOf(HasSubstr(std::to_string(input_of(failure))),
                                                          HasSubstr(std::to_string(2 * input_of(failure))),
                                                          Not(HasSubstr(failure.at("seed").dump()))));

    const Finished replayed = grade("class", {"--only", "bob", "--replay", "random"});
    EXPECT_THAT(replayed.out,
                AllOf(HasSubstr("seed " + failure.at("seed").dump()), Not(HasSubstr("input 1 of"))));
}

TEST_F(Generated, AHiddenTestShowsNoInput) {
    write_suite("hidden: true");
    files.write("gen.sh", "echo 7777$1");
    submit("bob", wrong_if("n > 30") + "; echo $n >&2");
    EXPECT_THAT(random_of(grade("class"), "bob").at("input").dump(), HasSubstr("7777"));
    EXPECT_THAT(files.read("out/feedback/bob.txt") + files.read("out/feedback/bob.html"),
                AllOf(HasSubstr("random"), Not(HasSubstr("7777"))));
}

TEST_F(Generated, TheAuditSuggestsOneInputThatCatchesAllWhoAreMissed) {
    submit_a_class();
    const Finished finished = grade("class");
    const std::string finding =
        "2 students pass every fixed test and fail a generated one; this input catches them all";
    EXPECT_THAT(finished.out,
                AllOf(HasSubstr(finding), HasSubstr("1 fixed test never fails unless another does: one")));
    EXPECT_THAT(files.read("out/report.html"), HasSubstr(finding));
    EXPECT_EQ(finished.at("/audit/missed"), R"(["bob","cat"])");
    EXPECT_THAT(suggested(), ElementsAre("128.ans", "64.in"));

    submit("bob", doubles);
    submit("cat", doubles);
    EXPECT_EQ(grade("class").at("/audit/missed"), "[]");
    EXPECT_FALSE(files.has("out/suggested"));
}

TEST_F(Generated, ShardsMergeToTheSameAudit) {
    submit_a_class();
    for (const std::string shard : {"1", "2"}) {
        ASSERT_TRUE(
            exits(harness({"grade", "hw.yaml", "class", "--shard", shard + "/2", "--out", "s" + shard}), 0));
    }
    const Finished merged = harness({"merge", "s1", "s2", "--out", "out"});
    EXPECT_TRUE(exits(merged, 0));
    EXPECT_THAT(suggested(), ElementsAre("128.ans", "64.in"));
    EXPECT_EQ(merged.at("/audit"), grade("class").at("/audit"));
}

TEST_F(Generated, WithNoPointsItChangesNoGradeAndHoldsNone) {
    // The checker itself fails on bob's answer.
    files.write("check.sh", "read got; [ $got != no ] && exit 42; exit 1");
    const auto grade_with = [&](const std::string& points) {
        write_suite("compare: {checker: check, protocol: kattis}, points: " + points);
        return grade("class");
    };
    submit("ann", doubles);
    submit("bob", wrong_if("n > 30"));
    EXPECT_EQ(scores(grade_with("2")), "ann=10 bob=?");
    const Finished audited = grade_with("0");
    EXPECT_TRUE(exits(audited, 0));
    EXPECT_EQ(scores(audited), "ann=8 bob=8");
}

TEST_F(Generated, AClassThatFailsAnAuditAlikeIsNotHeld) {
    write_suite("expect: {stdout: never}, points: 0");
    shell("sed -i /^reference/d hw.yaml");
    for (const char* id : {"ann", "bob", "cat"}) {
        submit(id, doubles);
    }
    EXPECT_EQ(scores(grade("class")), "ann=8 bob=8 cat=8");
}

TEST_F(Generated, AFaultOfTheSuiteNamesItsSeedAndInput) {
    submit("ann", doubles);
    const std::string noise = "od -An -N8 -tx8 /dev/urandom";
    for (const auto& [file, script, words] : {
             std::tuple<std::string, std::string, std::string>(
                 "gen.sh", "[ $2 != 19 ] && echo $1",
                 "the generator fails for seed [0-9]+ and size 19: ended"),
             {"gen.sh", noise, "the generator does not print the same twice for seed [0-9]+ and size 1:"},
             {"solution/main.sh", std::string(doubles) + "; [ $n != 46 ]",
              "the reference fails for seed [0-9]+ and size 46, on the input \"46\""},
             {"solution/main.sh", std::string(doubles) + "; [ $n != 46 ] || " + noise,
              "does not pass with its own answer for seed [0-9]+ and size 46"},
         }) {
        const std::string before = files.read(file);
        files.write(file, script);
        const Finished finished = grade("class");
        EXPECT_TRUE(exits(finished, 2));
        EXPECT_THAT(finished.err, ::testing::ContainsRegex(words));
        EXPECT_FALSE(files.has("out/grades.csv"));
        files.write(file, before);
    }
    files.write("gen.sh", "exit 1");
    const Json fault = random_of(run_file("hw.yaml"), nullptr);
    EXPECT_EQ(fault.at("verdict"), "harness_error");
    EXPECT_EQ(fault.at("size"), 1);
}

TEST_F(Generated, AGeneratorThatReadsTheClockIsFoundOut) {
    files.write("gen.sh", "date +%s");
    EXPECT_THAT(run_file("hw.yaml")["random"].message, HasSubstr("does not print the same twice"));
}

TEST_F(Generated, AStoredResultHoldsOnlyForTheSameInputsAndAnswers) {
    submit("ann", doubles);
    const auto is_reused = [&] { return random_of(grade("class", {"--reuse"}), "ann").at("reused"); };
    EXPECT_EQ(is_reused(), false);
    EXPECT_EQ(is_reused(), true);
    write_suite("points: 2", "count: 11");
    EXPECT_EQ(is_reused(), false);
    write_suite("points: 2", "count: 11, seed: 5");
    EXPECT_EQ(is_reused(), false);
    files.write("gen.sh", "echo $1");
    EXPECT_EQ(is_reused(), false);
    files.write("solution/main.sh", wrong_if("n > 2"));
    EXPECT_EQ(scores(grade("class", {"--reuse"})), "ann=8");
}

TEST_F(Generated, AnswersAreMadeOnceAndKeptPrivate) {
    // The tolerance allows for the noise, which shows which run gave an answer.
    write_suite("compare: {tolerance: 0.001}");
    files.write("solution/main.sh", "read n; [ $n = 100 ] && noise=.00000$(od -An -N4 -tu4 /dev/urandom | tr "
                                    "-d ' '); echo $((2 * n))$noise");
    submit("bob", wrong_if("n == 100"));
    const Json first = random_of(grade("class"), "bob").at("expected");
    EXPECT_THAT(first.dump(), HasSubstr("200.00000"));
    EXPECT_EQ(random_of(grade("class"), "bob").at("expected"), first);
    EXPECT_EQ(std::filesystem::status(files / "out/.generated").permissions(),
              std::filesystem::perms::owner_all);
}

TEST_F(Generated, ASubmissionSeesNeitherTheGeneratorNorAnAnswer) {
    write_suite("mounts: [.]");
    submit("spy", fmt::format("cat gen.sh {0}/gen.sh {0}/out/.generated/* {0}/solution/*; ls -A",
                              files.path().native()));
    const Finished finished = grade("class");
    EXPECT_THAT(random_of(finished, "spy").value("stdout", ""),
                AllOf(Not(HasSubstr("printf")), Not(HasSubstr("SQLite")), Not(HasSubstr("read n"))));
}

TEST_F(Generated, ALooperRunsOutOfTimeOnce) {
    write_suite("limits: {cpu: 200ms}");
    submit("bob", "read n; [ $n -lt 10 ] || { i=0; while [ $i -lt 30000000 ]; do i=$((i + 1)); done; }; echo "
                  "$((2 * n))");
    const Finished finished = grade("class");
    EXPECT_EQ(random_of(finished, "bob").at("verdict"), "cpu_limit");
    EXPECT_EQ(suggested().size(), 2U);
}

TEST_F(Generated, RunComparesANewBuildWithAnOldOne) {
    files.write("old/tool", std::string("#!/bin/sh\n") + doubles, 0755);
    files.write("new/tool", "#!/bin/sh\n" + wrong_if("n == 55"), 0755);
    files.write("suite.yaml", R"(reference: old
programs:
  tool: {submission: [tool], build: "", run: [./tool]}
  gen: {source: gen.sh, build: '', run: sh gen.sh}
tests: [{name: random, program: tool, generate: {program: gen, count: 12}}]
)");
    EXPECT_TRUE(exits(run_file("suite.yaml", {"--submission", "old"}), 0));
    const Finished changed = run_file("suite.yaml", {"--submission", "new"});
    EXPECT_TRUE(exits(changed, 1));
    EXPECT_EQ(input_of(random_of(changed, nullptr)), 55);
    EXPECT_THAT(changed.out, HasSubstr("size 55):\n         | 55"));
    EXPECT_THAT(files.read("out/junit.xml"), HasSubstr("size 55"));
}

TEST_F(Generated, CallsMustDoWhatTheyDoOnTheReference) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("gen.sh", "echo \"n = $2  # $1\"; echo 'half(n)'");
    files.write("solution/f.py", "def half(n):\n    return 100 // (n - 1)\n");
    files.write("class/ann/f.py", files.read("solution/f.py"));
    files.write("class/bob/f.py", "def half(n):\n    return 100 // (n - 1) if n < 60 else [][0]\n");
    const std::string start = R"(reference: solution
programs: {student: {submission: f.py}, gen: {source: gen.sh, build: '', run: sh gen.sh}}
tests:
- {name: random, program: student, generate: {program: gen, count: 3, gives: call}}
- name: fixed
  program: student
  calls:
  - {call: half(2)}
)";
    files.write("hw.yaml", start);
    const Finished finished = grade("class");
    ASSERT_TRUE(exits(finished, 0));
    EXPECT_EQ(scores(finished), "ann=2 bob=1");
    EXPECT_THAT(random_of(finished, "bob").at("command").dump(),
                AllOf(HasSubstr("n = 100"), HasSubstr("half(n)")));
    EXPECT_EQ(random_of(finished, "bob").at("mistake").at("line"), 2);

    shell("sed 's/^/  /' out/suggested/*.yaml >> hw.yaml");
    EXPECT_EQ(grade("class").at("/audit/missed"), "[]");
}

TEST_F(Generated, TheOneCallThatDoesNotCompileIsNamed) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("gen.sh", "[ $2 = 100 ] && echo \"half($1, $1)\" || echo \"half($1)\"");
    files.write("solution/f.c", "int half(int n) { return n / 2; }");
    const Finished finished = run(R"(reference: solution
programs: {student: {submission: f.c}, gen: {source: gen.sh, build: '', run: sh gen.sh}}
tests: [{name: random, program: student, generate: {program: gen, count: 2, gives: call}}]
)");
    EXPECT_THAT(finished["random"].message, AllOf(HasSubstr("size 100"), HasSubstr("do not compile")));
}

TEST_F(Generated, AGeneratorOfOneInputIsNoted) {
    files.write("gen.sh", "echo 5");
    EXPECT_THAT(run_file("hw.yaml").at("/notes"), HasSubstr("the same input for every seed"));
}

TEST_F(Generated, TheLeastScoreOfAnyInputCounts) {
    files.write("check.sh",
                "read n < $1; [ $n = 55 ] && echo 0.5 > $3/score.txt || echo 2 > $3/score.txt; exit 42");
    write_suite("compare: {checker: check, protocol: kattis}, points: 2");
    EXPECT_EQ(run_file("hw.yaml")["random"].points, 0.5);
}

TEST_F(Generated, ACrashIsDiagnosedOnTheSmallestInput) {
    SKIP_WITHOUT("/usr/bin/cc");
    const auto source = [](const char* size) {
        return fmt::format("#include <stdio.h>\nint v[{}];\nint main(void) {{ int n = 0; scanf(\"%d\", &n);\n"
                           "v[n * 100000] = 1;\nreturn v[0]; }}\n",
                           size);
    };
    files.write("class/bob/main.c", source("200000"));
    files.write("hw.yaml",
                R"(programs: {student: {submission: main.c}, gen: {source: gen.sh, build: '', run: sh gen.sh}}
tests: [{name: random, program: student, generate: {program: gen, count: 2}, expect: {exit_code: 0}}]
)");
    const Json failure = random_of(grade("class"), "bob");
    EXPECT_EQ(input_of(failure), 100);
    EXPECT_THAT(failure.at("mistake").dump(), HasSubstr("10000000"));
}

TEST_F(Generated, TheExampleFindsWhatItsFixedTestsMiss) {
    SKIP_WITHOUT("/usr/bin/cc");
    copy_example("generated");
    const Finished finished =
        harness({"grade", "suites/generated/suite.yaml", "suites/generated/submissions", "--out", "out"});
    EXPECT_EQ(scores(finished), "ada=10 ben=10 cleo=10 dev=3.33");
    EXPECT_EQ(finished.at("/audit/missed"), R"(["ben","cleo"])");
}

} // namespace
} // namespace usbox::testing

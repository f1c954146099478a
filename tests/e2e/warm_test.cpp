// A Python program that is forked from a template must do just what it does when it starts cold.
// To try another Python than the system's, set USBOX_TEST_PYTHON to the folder that has its bin.

#include "tests/e2e/harness.hpp"
#include "tests/e2e/warm_programs.hpp"

#include <cstdlib>
#include <set>
#include <sstream>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

constexpr const char* python = "/usr/bin/python3";
constexpr const char* forked = "forked from a template";
constexpr const char* checked = "checking that with a cold start";

// With one worker, a box has a template from the third run of a kind.
class Warm : public InEachSetting {
protected:
    void SetUp() override {
        InEachSetting::SetUp();
        SKIP_WITHOUT(python);
        const std::string name = std::filesystem::canonical(python).filename();
        if (!std::set<std::string>{"python3.10", "python3.11", "python3.12", "python3.13"}.contains(name)) {
            GTEST_SKIP() << name << " has no templates";
        }
    }

    void add(const std::string& name, const std::string& source, const std::string& keys = "") {
        files.write(name + ".py", source + "\n");
        tests_ += fmt::format("- {{<<: {{name: {0}, run: [python3, {0}.py], files: [{0}.py]}}, {1}}}\n", name,
                              keys);
    }
    // The last of them is `name`, and starts warm.
    void add_thrice(const std::string& name, const std::string& source, const std::string& keys = "") {
        for (const char* suffix : {"_first", "_second", ""}) {
            add(name + suffix, source, keys);
        }
    }

    // Each test fails, so that its output is kept.
    Finished run_all(const Words& options = {}) {
        const char* prefix = std::getenv("USBOX_TEST_PYTHON"); // NOLINT(concurrency-mt-unsafe)
        const std::string defaults = fmt::format(
            "defaults: {{env: {{PYTHONHASHSEED: '0'}}, expect: {{stdout: never}}, mounts: [{}]}}\n",
            prefix != nullptr ? prefix : "");
        return run(defaults + "tests:\n" + tests_, Words{"-j1", "--logs"} + options);
    }

    // Whether the attempt that counted did, or one that a cold start then bore out.
    [[nodiscard]] bool started_warm(const std::string& name) const {
        const std::string whole = files.read("out/logs/" + name + ".log");
        if (whole.find("the two runs differ") != std::string::npos) {
            return false;
        }
        const std::string log = whole.substr(0, whole.find(checked));
        const std::size_t place = log.rfind(forked);
        return place != std::string::npos && log.find("spawned", place) == std::string::npos;
    }

    static void expect_alike(const Row& warm, const Row& cold) {
        SCOPED_TRACE(warm.name);
        EXPECT_EQ(warm.verdict, cold.verdict);
        EXPECT_EQ(warm.exit_code, cold.exit_code);
        EXPECT_EQ(warm.signal, cold.signal);
        EXPECT_EQ(warm.output, cold.output);
        EXPECT_EQ(warm.errors, cold.errors);
    }

    // Returns the warm run, whose logs are left.
    Finished expect_same_as_cold() {
        const Finished cold = run_all({"--cold"});
        EXPECT_FALSE(started_warm(cold.rows.back().name));
        Finished warm = run_all();
        for (const Row& row : warm.rows) {
            expect_alike(row, cold[row.name]);
        }
        return warm;
    }

    void expect_same_as_cold(std::span<const WarmProgram> programs) {
        add_thrice("opening", "");
        for (const WarmProgram& program : programs) {
            // Other limits on the disk give the box new folders, and so new templates.
            if (std::string_view(program.keys).find("disk") != std::string_view::npos) {
                add_thrice(program.name, program.source, program.keys);
                add_thrice("reopening", "");
            } else {
                add(program.name, program.source, program.keys);
            }
        }
        expect_same_as_cold();
        for (const WarmProgram& program : programs) {
            EXPECT_EQ(started_warm(program.name), !program.is_decided_cold) << program.name;
        }
    }

    std::string tests_;
};

std::vector<Setting> settings_with_templates() {
    std::vector<Setting> settings = isolating_settings();
    std::erase_if(settings, [](const Setting& setting) { return !setting.is("namespaces"); });
    return settings;
}

class WarmAnywhere : public Warm {};
class WarmOnce : public Warm {};
INSTANTIATE_TEST_SUITE_P(In, Warm, ::testing::ValuesIn(settings_with_templates()), name_of_setting);
INSTANTIATE_TEST_SUITE_P(In, WarmAnywhere, ::testing::ValuesIn(all_settings()), name_of_setting);
INSTANTIATE_TEST_SUITE_P(In, WarmOnce, ::testing::Values(settings_with_templates().front()), name_of_setting);

TEST_P(WarmAnywhere, OnlyNamespacesIsolationHasTemplatesAndOnlyFromTheThirdRun) {
    add_thrice("t", "print(6 * 7)");
    const Finished finished = run_all();
    EXPECT_EQ(finished["t"].output, "42\n");
    EXPECT_FALSE(started_warm("t_second"));
    EXPECT_EQ(started_warm("t"), setting.is("namespaces"));
}

TEST_P(Warm, AForkStartsAsAFreshInterpreterDoes) {
    expect_same_as_cold(programs_about_starting());
}

TEST_P(WarmOnce, AForkEndsAsAFreshInterpreterDoes) {
    expect_same_as_cold(programs_about_ending());
}

TEST_P(WarmOnce, TheReportsSayHowProgramsStarted) {
    add_thrice("t", "");
    for (const std::string startup : {"warm", "cold"}) {
        const Finished finished = run_all(startup == "cold" ? Words{"--cold"} : Words{});
        EXPECT_THAT(finished.out, HasSubstr(startup + " starts"));
        EXPECT_EQ(finished.at("/environment/startup"), '"' + startup + '"');
        EXPECT_THAT(files.read("out/junit.xml"), HasSubstr(fmt::format(R"("startup" value="{}")", startup)));
        EXPECT_THAT(files.read("out/report.html"), HasSubstr(startup + " starts"));
    }
}

TEST_P(WarmAnywhere, TheReportsSayColdWhereNothingCanStartWarm) {
    EXPECT_EQ(run("tests: [{name: t, run: ['true']}]\n").at("/environment/startup"), R"("cold")");
    files.write("p.py", "pass\n");
    const Finished finished = run("programs: {p: {source: p.py}}\ntests: [{name: t, program: p}]\n");
    EXPECT_EQ(finished.at("/environment/startup"), setting.is("namespaces") ? R"("warm")" : R"("cold")");
}

TEST_P(WarmOnce, AModuleAndOptionsRunAsTheyDoCold) {
    files.write("tool.py",
                "import sys\nprint(sys.argv, sys.path[0], __spec__.name, __debug__, sys.flags)\n1 / 0\n");
    files.write("deep/er.py",
                "import sys\nprint(sys.argv, sys.path[0], __file__, sys.stdout.write_through)\n");
    add_thrice("module", "", "run: [python3, -O, -m, tool, x], files: [tool.py]");
    add("absent", "", "run: [python3, -O, -m, absent_module]");
    add_thrice("nested", "", "run: [python3, -uB, ./deep/er.py], files: [deep]");
    expect_same_as_cold();
    EXPECT_TRUE(started_warm("module") && started_warm("absent") && started_warm("nested"));
}

TEST_P(WarmOnce, AProgramsOwnFileShadowsAPreloadedModule) {
    const std::string source = "import random\nprint(random.__file__, random.Random(1).random())";
    files.write("random.py", "print('my own')\n");
    files.write("bisect.py", "print('my own')\n");
    add_thrice("plain", source);
    add("direct", source, "files: [direct.py, random.py]");
    add("indirect", source, "files: [indirect.py, bisect.py]");
    const Finished warm = expect_same_as_cold();
    EXPECT_TRUE(started_warm("plain"));
    EXPECT_EQ(warm["direct"].output, "my own\n");
    EXPECT_EQ(warm["indirect"].output, "my own\n");
}

TEST_P(WarmOnce, CallsGiveWhatTheyDoCold) {
    files.write("own/main.py",
                "import re\nclass Oops(Exception): pass\n"
                "def f(n):\n    print(n, __name__)\n    if n > 3:\n        raise Oops(re)\n    return n\n");
    const std::string suite =
        "programs: {p: {source: own/main.py}}\ntests:\n- {name: t, program: p, calls: [{call: f(1), returns: "
        "'0'},"
        " {call: f(2), returns: '0'}, {call: f(3), returns: '0'}, {call: f(4), returns: '0'},"
        " {name: last, call: g(), returns: '0'}]}\n";
    const Finished cold = run(suite, {"-j1", "--cold"});
    const Finished warm = run(suite, {"-j1", "--logs"});
    ASSERT_EQ(warm.rows.size(), 5) << warm.err;
    for (const Row& row : warm.rows) {
        expect_alike(row, cold[row.name]);
        EXPECT_EQ(row.message, cold[row.name].message);
    }
    EXPECT_TRUE(started_warm("t/last"));
}

TEST_P(WarmOnce, AProgramAndItsInteractorAreBothForked) {
    files.write("echo.py", "import sys\nprint(input(), sys.stdin.seekable())\n");
    files.write("referee.py", "print('hello', flush=True)\nexit(42 if input() == 'hello False' else 43)\n");
    const Finished finished =
        run("programs: {echo: {source: echo.py}, referee: {source: referee.py}}\n"
            "defaults: {program: echo, interactor: {program: referee, protocol: kattis}}\n"
            "tests: [{name: a}, {name: b}, {name: c}]\n",
            {"-j1", "--logs"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(files.read("out/logs/c.log"), AllOf(HasSubstr(forked), Not(HasSubstr("spawned"))));
}

TEST_P(WarmOnce, APreloadedModuleIsOnlyForThoseWhoImportIt) {
    add_thrice("importing", "import fractions");
    add_thrice("other", "import sys\nprint('fractions' in sys.modules)");
    EXPECT_EQ(run_all()["other"].output, "False\n");
    EXPECT_TRUE(started_warm("other"));
}

TEST_P(WarmOnce, ASeventhTemplateEndsTheOneThatWasIdleLongest) {
    const std::string source = "import os\nprint(os.environ['KIND'])";
    const auto of_kind = [](int kind) { return fmt::format("env: {{PYTHONHASHSEED: '0', KIND: {}}}", kind); };
    for (int kind = 1; kind <= 6; ++kind) {
        add_thrice(fmt::format("kind{}", kind), source, of_kind(kind));
    }
    add("first_again", source, of_kind(1));
    add_thrice("kind7", source, of_kind(7));
    add("kept", source, of_kind(1));
    add("ended", source, of_kind(2));
    const Finished finished = run_all();
    EXPECT_TRUE(started_warm("kind2") && started_warm("kind7") && started_warm("kept"));
    EXPECT_FALSE(started_warm("ended"));
    EXPECT_EQ(finished["kept"].output, "1\n");
    EXPECT_EQ(finished["ended"].output, "2\n");
}

TEST_P(WarmOnce, APreloadedModulesExitFunctionRunsOnce) {
    SKIP_WITHOUT("/usr/lib/python3/dist-packages/pytest");
    const std::string source = R"(import pytest, logging, threading
class Late(logging.Handler):
    def __hash__(self): return 1
    def close(self): print(threading.main_thread().is_alive(), 'closed')
logging.root.addHandler(Late())
)";
    add_thrice("at_once", source);
    add("finalised", source + "file = open(2, 'w', closefd=False)\nfile.write('never closed')");
    add("own_function", source + "import atexit\natexit.register(print, 'bye')");
    add("thread", source + "threading.Timer(0.01, print, ['late']).start()");
    const Finished warm = expect_same_as_cold();
    for (const char* name : {"at_once", "finalised", "own_function", "thread"}) {
        EXPECT_TRUE(started_warm(name)) << name;
        EXPECT_THAT(warm[name].output, ::testing::EndsWith("closed\n"));
    }
}

TEST_P(WarmOnce, EachForkHasItsOwnRandomNumbers) {
    SKIP_WITHOUT("/usr/lib/python3/dist-packages/numpy");
    files.write(
        "draw.py",
        "import random, numpy\n"
        "print(random.random(), numpy.random.rand(), file=open('drawn', 'a'))\n"
        "print((numpy.ones((300, 300)) @ numpy.ones(300)).sum(), len({*open('drawn').read().split()}))\n");
    for (const char* name : {"a", "b", "c"}) {
        tests_ += fmt::format("- {{name: {}, files: [draw.py], steps: ["
                              "{{run: [python3, draw.py], expect: {{stdout: '90000.0 2'}}}},"
                              " {{run: [python3, draw.py], expect: {{stdout: '90000.0 4'}}}}]}}\n",
                              name);
    }
    EXPECT_TRUE(exits(run_all(), 0));
    EXPECT_THAT(files.read("out/logs/c.log"), AllOf(HasSubstr(forked), Not(HasSubstr("spawned"))));
}

// A fork's collector holds the template's objects frozen.
constexpr const char* telltale = "import gc\nstartup = 'warm' if gc.get_freeze_count() > 2000 else 'cold'\n";

TEST_P(WarmOnce, AFailureThatAColdStartDoesNotShareHasEveryResultDecidedCold) {
    files.write("tell.py", std::string(telltale) + "print(startup)\n");
    const Finished finished = run("programs: {p: {source: tell.py}}\n"
                                  "defaults: {program: p, expect: {stdout: cold}}\n"
                                  "tests:\n- {name: a}\n- {name: b}\n"
                                  "- {name: earlier, expect: {stdout: warm}}\n"
                                  "- {name: dependent, needs: [earlier], expect: {stdout: warm}}\n"
                                  "- {name: first}\n- {name: later}\n",
                                  {"-j1", "--logs"});
    EXPECT_THAT(files.read("out/logs/first.log"), HasSubstr("the two runs differ"));
    EXPECT_EQ(finished["first"].status, "passed");
    EXPECT_EQ(finished["later"].status, "passed");
    EXPECT_EQ(finished["earlier"].output, "cold\n");
    EXPECT_EQ(finished["dependent"].status, "skipped");
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_THAT(finished.out, HasSubstr("earlier"));
}

TEST_P(WarmOnce, AnEntryIsDecidedColdAfterOneThatItNeedsFurtherDown) {
    files.write("tell.py", std::string(telltale) + "print(startup)\n");
    const Finished finished =
        run("programs: {p: {source: tell.py}}\n"
            "defaults: {program: p, expect: {stdout: cold}}\n"
            "tests:\n- {name: a}\n- {name: b}\n"
            "- {name: dependent, needs: [needed], expect: {stdout: {regex: '.'}}}\n"
            "- {name: needed, expect: {stdout: warm}}\n- {name: last, needs: [dependent]}\n",
            {"-j1"});
    EXPECT_EQ(finished["needed"].output, "cold\n");
    EXPECT_EQ(finished["dependent"].status, "skipped");
}

TEST_P(WarmOnce, AStopThatTheCollectorsCheckMayHaveCausedIsDecidedCold) {
    add_thrice("opening", "");
    add("late",
        "import atexit, gc\ngc.disable()\nheld = [[] for _ in range(400_000)]\n"
        "atexit.register(lambda: all(True for _ in range(10 ** 9)))",
        "limits: {cpu: 1s, wall: 60s}");
    EXPECT_EQ(run_all()["late"].verdict, "cpu_limit");
    EXPECT_THAT(files.read("out/logs/late.log"), AllOf(HasSubstr(forked), HasSubstr("spawned")));
}

TEST_P(WarmOnce, AFailingEntryCostsOneColdStart) {
    files.write("wrong.py", "print(0)\n");
    for (const std::string name : {"a", "b", "c", "d"}) {
        files.write("data/" + name + ".in", name);
        files.write("data/" + name + ".ans", "1\n");
    }
    const Finished finished =
        run("programs: {p: {source: wrong.py}}\ntests: [{name: t, program: p, cases: data/*.in}]\n",
            {"-j1", "--logs"});
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_THAT(files.read("out/logs/t/c.log"), HasSubstr(checked));
    EXPECT_THAT(files.read("out/logs/t/d.log"), AllOf(HasSubstr(forked), Not(HasSubstr("spawned"))));
}

TEST_P(WarmOnce, TheReferencesAnswersAreThoseOfAColdStart) {
    files.write("ref/main.py", std::string(telltale) + "def f(n): return startup\n");
    files.write("class/ann/main.py", "def f(n): return 'cold'\n");
    files.write("suite.yaml",
                "reference: ref\nprograms: {p: {submission: [main.py]}}\n"
                "tests: [{name: t, program: p, calls: [{call: f(1)}, {call: f(2)}, {call: f(3)},"
                " {call: f(4)}, {call: f(5)}]}]\n");
    EXPECT_TRUE(exits(run_file("suite.yaml", {"-j1", "--submission", "class/ann"}), 0));
}

TEST_P(WarmOnce, AnEarlierStepsFilesAreLoadedAsTheyAreCold) {
    add_thrice("opening", "");
    files.write("leave.py", "import os, site\nos.makedirs(site.USER_SITE)\n"
                            "open(site.USER_SITE + '/usercustomize.py', 'w').write('print(7)')\n");
    tests_ +=
        "- {name: t, files: [leave.py, opening.py], steps: [{run: [python3, leave.py], expect: {stdout: ''}},"
        " {run: [python3, opening.py]}]}\n";
    EXPECT_EQ(expect_same_as_cold()["t"].output, "7\n");
}

TEST_P(WarmOnce, WhatATemplateCannotStandForStartsCold) {
    add_thrice("unseeded", "", "env: {PYTHONHASHSEED: random}");
    add_thrice("network", "", "network: loopback");
    // Python complains of this as it starts.
    add_thrice("noisy", "", "env: {PYTHONHASHSEED: '0', PYTHONIOENCODING: no-such}");
    const Finished finished = run_all();
    for (const char* name : {"unseeded", "network", "noisy"}) {
        EXPECT_THAT(files.read(fmt::format("out/logs/{}.log", name)),
                    AllOf(HasSubstr("spawned"), Not(HasSubstr(forked))));
    }
    EXPECT_THAT(finished["noisy"].errors, HasSubstr("no-such"));
}

TEST_P(Warm, LimitsHoldAndOnlyADoubtfulRunIsRepeatedCold) {
    add_thrice("opening", "");
    add("loop", "for _ in range(10 ** 9): pass", "limits: {cpu: 400ms, wall: 60s}");
    add("hungry", "import time\nheld = b'x' * (80 << 20)\ntime.sleep(5)", "limits: {memory: 64MiB}");
    add("near", "held = b'x' * (44 << 20)", "limits: {memory: 64MiB}");
    add_thrice("reopening", "");
    add("alone", "print(1)", "limits: {processes: 1}");
    add("crowd", "import os, time\nos.fork()\ntime.sleep(5)", "limits: {processes: 1}");
    const Finished finished = run_all();
    EXPECT_EQ(finished["loop"].verdict, "cpu_limit");
    EXPECT_EQ(finished["hungry"].verdict, "memory_limit");
    EXPECT_EQ(finished["near"].verdict, "wrong_answer");
    EXPECT_EQ(finished["alone"].output, "1\n");
    EXPECT_EQ(finished["crowd"].verdict, "process_limit");
    EXPECT_TRUE(started_warm("loop") && started_warm("alone"));
    EXPECT_FALSE(started_warm("hungry") || started_warm("near") || started_warm("crowd"));
}

TEST_P(Warm, AColdRunIsNotChargedForTheTemplatesBesideIt) {
    add_thrice("opening", "import typing, json, decimal");
    tests_ += "- {name: small, run: [sleep, '0.03'], limits: {memory: 4MiB, processes: 1}}\n";
    add("after", "import typing, json, decimal");
    EXPECT_EQ(run_all()["small"].verdict, "wrong_answer");
    EXPECT_TRUE(started_warm("after"));
}

// The relay becomes the program, so that is in the very process that was forked.
TEST_P(Warm, TheContainmentSuitePasses) {
    copy_example("containment.yaml");
    copy_example("containment");
    files.write("suites/relay.py", "import os, signal, sys\n"
                                   "for number in signal.SIGPIPE, signal.SIGXFSZ:\n"
                                   "    signal.signal(number, signal.SIG_DFL)\n"
                                   "del os.environ['PYTHONHASHSEED']\n"
                                   "os.execvp(sys.argv[1], sys.argv[1:])\n");
    std::string suite = files.read("suites/containment.yaml");
    const auto replace = [&](const std::string& old_text, const std::string& new_text) {
        for (std::size_t place = 0; (place = suite.find(old_text, place)) != std::string::npos;
             place += new_text.size()) {
            suite.replace(place, old_text.size(), new_text);
        }
    };
    const std::string relay = fmt::format("run: [python3, {}, ", files / "suites/relay.py");
    replace("run: [", relay);
    replace("PWD|SHLVL", "PWD|SHLVL|PYTHONHASHSEED");
    for (const char* program : {"probe", "traces", "act", "facilities"}) {
        const std::string line = relay + files / "bin/" + program + "]";
        replace(fmt::format("binary: ${{bin}}/{}", program), line);
        replace(fmt::format("binary: \"${{bin}}/{}\"", program), line);
    }
    replace("  mounts: [.]", "  env: {PYTHONHASHSEED: '0'}\n  mounts: [., ../bin]");
    replace("tests:\n", "tests:\n  - {name: one, args: [vsock]}\n  - {name: two, args: [vsock]}\n");
    files.write("suites/containment.yaml", suite);

    const Finished finished = run_file("suites/containment.yaml", {"-j1", "--logs"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(finished.out, HasSubstr("37 passed\n"));
    int warm_runs = 0;
    for (const auto& log : std::filesystem::recursive_directory_iterator(files / "out/logs")) {
        if (log.is_regular_file() && files.read(log.path()).find(forked) != std::string::npos) {
            ++warm_runs;
        }
    }
    // One test has a shell, one a network, and the traces that one leaves cost the box its folders.
    EXPECT_GE(warm_runs, 30);
}

TEST_P(Warm, ARunCannotDisturbItsTemplate) {
    add_thrice("opening", "");
    add("meddler", R"(
import os, resource, signal
for number in range(1, 65):
    os.kill(1, number)
def is_refused(deed, *arguments):
    try:
        deed(*arguments)
    except OSError:
        return True
print(is_refused(os.setpriority, os.PRIO_PROCESS, 1, 1), is_refused(os.sched_setaffinity, 1, os.sched_getaffinity(0)),
      is_refused(resource.prlimit, 1, resource.RLIMIT_NOFILE, (8, 8)), is_refused(open, '/proc/1/mem'),
      is_refused(os.listdir, '/proc/1/fd'), is_refused(open, '/proc/1/oom_score_adj', 'w'))
print([line for line in open('/proc/self/maps') if 'board' in line]))",
        R"(expect: {stdout: "True True True True True True\n[]\n"})");
    add("after", "import os, signal\nprint(os.nice(0) == os.getpriority(0, 1), signal.sigpending())");
    const Finished finished = run_all();
    EXPECT_EQ(finished["meddler"].status, "passed") << finished["meddler"].output;
    EXPECT_EQ(finished["after"].output, "True set()\n");
    EXPECT_TRUE(started_warm("meddler") && started_warm("after"));
}

TEST_P(Warm, ARunFindsNothingOfAnEarlierOneInItsMemory) {
    // The word is looked for backwards, so that the search does not put it there.
    const std::string search = R"(
import sys
found = False
with open('/proc/self/mem', 'rb', 0) as memory:
    for line in open('/proc/self/maps').readlines():
        if line.split()[1] == 'rw-p':
            start, end = (int(number, 16) for number in line.split()[0].split('-'))
            memory.seek(start)
            found = found or b'yranac' in memory.read(end - start)[::-1]
print(found, hasattr(sys, 'left')))";
    add_thrice("leaver", "import sys\nsys.left = input()\nprint(sys.left)  # canary",
               "args: [canary], stdin: canary, env: {PYTHONHASHSEED: '0', USBOX_NOTE: canary}");
    add("seeker", search);
    add("control", search, "args: [canary]");
    add("queuer",
        "import ctypes, os\nprint(ctypes.CDLL(None).mq_open(b'/canary', os.O_CREAT, 0o600, None) > 0)");
    add_thrice("later_seeker", search);
    const Finished finished = run_all();
    EXPECT_TRUE(started_warm("leaver") && started_warm("seeker") && started_warm("later_seeker"));
    EXPECT_EQ(finished["queuer"].output, "True\n");
    EXPECT_FALSE(started_warm("queuer"));
    EXPECT_EQ(finished["later_seeker"].output, "False False\n");
    EXPECT_EQ(finished["seeker"].output, "False False\n");
    EXPECT_EQ(finished["control"].output, "True False\n");
}

} // namespace
} // namespace usbox::testing

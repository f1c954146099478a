#include "harness/launch/python_start.hpp"

#include <csignal>

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Words = std::vector<std::string>;

std::optional<WarmStart> start_of(const Words& arguments, const Words& environment = {"PYTHONHASHSEED=0"},
                                  const std::string& program = "/usr/bin/python3") {
    const auto read_head = [](const std::string& name) { return name == "main.py" ? "import numpy\n" : ""; };
    return python_start_of({.program = program, .arguments = arguments, .environment = environment},
                           read_head);
}

TEST(PythonStart, AScriptHasItsOpeningImportsPreloaded) {
    const WarmStart start = start_of({"python3", "-u", "-B", "main.py", "-i"}).value();
    EXPECT_THAT(start.interpreter, ElementsAre("python3", "-u", "-B"));
    EXPECT_THAT(start.imports, ElementsAre("numpy"));
    EXPECT_THAT(start_of({"python3", "other.py"}).value().imports, IsEmpty());
}

TEST(PythonStart, OnlyAFrameworkIsPreloadedAsAModule) {
    EXPECT_THAT(start_of({"python3", "-m", "pytest"}).value().imports, ElementsAre("pytest", "runpy"));
    EXPECT_THAT(start_of({"python3", "-m", "random"}).value().imports, ElementsAre("runpy"));
}

TEST(PythonStart, ACallHasItsDriverAndItsFirstSourcesImports) {
    const auto imports = [](const std::string& sources) {
        return start_of({"python3", "usbox_call.py"}, {"PYTHONHASHSEED=0", "USBOX_SOURCES=" + sources})
            .value()
            .imports;
    };
    EXPECT_THAT(imports("main.py\nother.py\n"), ElementsAre("numpy", "usbox_call"));
    EXPECT_THAT(imports("other.py\nmain.py\n"), ElementsAre("usbox_call"));
}

TEST(PythonStart, OtherCommandsStartCold) {
    for (const Words& rest : {Words{},
                              {"-"},
                              {"-u"},
                              {"-m"},
                              {"-i", "main.py"},
                              {"-X", "dev", "main.py"},
                              {"-c", "pass"},
                              {"-IS", "-c"},
                              {"-E", "main.py"},
                              {"-uI", "main.py"},
                              {"app.zip"},
                              {"--", "main.py"},
                              {"-Wa.py"}}) {
        Words arguments{"python3"};
        arguments.insert(arguments.end(), rest.begin(), rest.end());
        EXPECT_FALSE(start_of(arguments)) << ::testing::PrintToString(rest);
    }
    for (const char* program :
         {"./python3", "/usr/bin/python2", "/usr/bin/python3-config", "/usr/bin/pypy3"}) {
        EXPECT_FALSE(start_of({"python3", "main.py"}, {"PYTHONHASHSEED=0"}, program)) << program;
    }
    EXPECT_TRUE(start_of({"python3.12", "main.py"}, {"PYTHONHASHSEED=7"}, "/opt/bin/python3.12"));
}

TEST(PythonStart, AnEnvironmentThatATemplateCannotHonourStartsCold) {
    EXPECT_FALSE(start_of({"python3", "main.py"}, {}));
    EXPECT_FALSE(start_of({"python3", "main.py"}, {"PYTHONHASHSEED=random"}));
    for (const char* variable : {"PYTHONPATH=.", "PYTHONINSPECT=1", "PYTHONHOME=/x", "LD_LIBRARY_PATH=."}) {
        EXPECT_FALSE(start_of({"python3", "main.py"}, {"PYTHONHASHSEED=0", variable})) << variable;
    }
    EXPECT_TRUE(
        start_of({"python3", "main.py"}, {"PYTHONHASHSEED=0", "PYTHONUNBUFFERED=1", "MODE=PYTHONPATH"}));
}

TEST(PythonStart, OnlyAToolThatSaysSoSharesARandomHashSeed) {
    EXPECT_TRUE(start_of({"python3", "-IS", "-c", "# Any hash seed will do.\npass"}, {}));
    EXPECT_FALSE(start_of({"python3", "-IS", "-c", "print(hash('a'))"}));
}

TEST(OpeningImports, AreFoundPastCommentsAndDocstrings) {
    EXPECT_THAT(
        opening_imports("\xEF\xBB\xBF#!/bin/python\r\n\"\"\"Text.\r\nimport csv\r\n\"\"\"\r\n\r\n"
                        "import sys, re  # , json\r\nfrom numpy.linalg import inv\r\nimport random\r\n"),
        ElementsAre("numpy", "random", "re"));
}

TEST(OpeningImports, EndAtAnythingThatCouldChangeHowAModuleLoads) {
    for (const std::string line : {"sys.path.insert(0, 'lib')", "import helper", "from . import helper",
                                   "import os; os.chdir('lib')", "if False:", "'''Open"}) {
        EXPECT_THAT(opening_imports("import re\n" + line + "\nimport numpy\n"), ElementsAre("re")) << line;
    }
    EXPECT_THAT(opening_imports("import re"), IsEmpty()) << "it may be the start of `requests`";
}

TEST(OpeningImports, AreAlwaysNamedInTheSource) {
    EXPECT_TRUE(rc::check([] {
        const auto piece = rc::gen::element<std::string>("import ", "from ", "re", "numpy", "x", ",", ".",
                                                         "\n", "#", "'''", " ", ";");
        std::string source;
        for (const std::string& text : *rc::gen::container<Words>(piece)) {
            source += text;
        }
        for (const std::string& name : opening_imports(source)) {
            RC_ASSERT(source.find(name) != std::string::npos);
        }
    }));
}

const protocol::HeadStart head_start{.cpu = 20ms, .resident = mebibytes(10), .threads = {1}};
const Limits limits{.wall = 2s, .cpu = 1s, .memory = mebibytes(100)};

Outcome ended(const Usage& usage, Exit exit = Exited{0}) {
    return {.exit = exit, .usage = usage};
}

Outcome stopped_at(Limit limit, const Usage& usage) {
    return {
        .cause = Violation{.limit = limit}, .exit = Signalled{SIGTERM}, .usage = usage, .was_killed = true};
}

bool is_repeated(const Outcome& outcome) {
    return needs_cold_run(outcome, limits, head_start);
}

TEST(WarmOutcome, StandsFarFromEveryLimit) {
    EXPECT_FALSE(is_repeated(ended({.wall = 1s, .cpu = 700ms, .memory = mebibytes(60)}, Exited{1})));
    EXPECT_FALSE(is_repeated(stopped_at(Limit::output, {})));
}

TEST(WarmOutcome, IsDecidedColdNearALimit) {
    EXPECT_TRUE(is_repeated(ended({.cpu = 810ms})));
    EXPECT_TRUE(is_repeated(ended({.wall = 1700ms})));
    EXPECT_TRUE(is_repeated(ended({.memory = mebibytes(71)})));
    EXPECT_TRUE(is_repeated(stopped_at(Limit::output, {.cpu = 790ms})));
    EXPECT_TRUE(is_repeated(stopped_at(Limit::memory, {})));
    EXPECT_TRUE(is_repeated(stopped_at(Limit::processes, {})));
}

TEST(WarmOutcome, OfAnEndlessLoopOrASleeperStands) {
    EXPECT_FALSE(is_repeated(stopped_at(Limit::cpu, {.wall = 1s, .cpu = 1s})));
    EXPECT_FALSE(is_repeated(stopped_at(Limit::wall, {.wall = 2s})));
    EXPECT_FALSE(needs_cold_run(stopped_at(Limit::wall, {.wall = 2s, .cpu = 2s}), {.wall = 2s, .cpu = 2s},
                                head_start));
    EXPECT_TRUE(is_repeated(stopped_at(Limit::wall, {.wall = 2s, .cpu = 990ms})));
}

TEST(WarmOutcome, IsDecidedColdIfTheForkAbortedAsItWasStopped) {
    Outcome outcome = stopped_at(Limit::cpu, {.wall = 1s, .cpu = 1s});
    outcome.exit = Signalled{SIGABRT};
    EXPECT_TRUE(is_repeated(outcome));
}

TEST(WarmOutcome, IsDecidedColdAfterACrashOrAFailureOfTheTemplate) {
    EXPECT_TRUE(is_repeated(ended({}, Signalled{SIGSEGV})));
    EXPECT_TRUE(is_repeated({})) << "it was dismissed, and had not begun";
    EXPECT_TRUE(is_repeated({.cause = Fault{.kind = Fault::Kind::exec}}));
    EXPECT_TRUE(is_repeated({.cause = Fault{.kind = Fault::Kind::passing}}));
    EXPECT_FALSE(is_repeated({.cause = Fault{.kind = Fault::Kind::pause}}));
}

TEST(WarmOutcome, CountsWhatAColdStartWouldHaveCost) {
    const Usage usage = with_head_start(ended({.wall = 2ms, .cpu = 1ms, .memory = mebibytes(6)}), head_start);
    EXPECT_EQ(usage.cpu, 21ms);
    EXPECT_EQ(usage.wall, 22ms);
    EXPECT_EQ(usage.memory, mebibytes(10));
    EXPECT_EQ(with_head_start(stopped_at(Limit::cpu, {.cpu = 1s}), head_start).cpu, 1s);
}

TEST(WarmStart, IsNotTriedUnderLimitsThatStartingComesNear) {
    EXPECT_TRUE(allows_warm_start(limits, head_start));
    EXPECT_FALSE(allows_warm_start({.cpu = 45ms}, head_start));
    EXPECT_FALSE(allows_warm_start({.memory = mebibytes(20)}, head_start));
    EXPECT_FALSE(allows_warm_start({.processes = Tasks{2}}, {.threads = {4}}));
    EXPECT_FALSE(allows_warm_start({.address_space = mebibytes(512)}));
}

} // namespace
} // namespace usbox

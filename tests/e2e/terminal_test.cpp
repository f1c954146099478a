#include "tests/e2e/harness.hpp"

#include <array>
#include <cstdlib>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

using ::testing::HasSubstr;

class Terminals : public InEachSetting {};
INSTANTIATE_TEST_SUITE_P(In, Terminals, ::testing::ValuesIn(isolating_settings()), name_of_setting);

class Dialogues : public HarnessTest {
protected:
    // `source` asks for two numbers, and prints their sum.
    void expect_to_add(const std::string& name, const std::string& source) const {
        files.write(name, source);
        const Finished finished = run(fmt::format("programs: {{p: {{source: {}}}}}", name) + R"(
defaults: {program: p, limits: {wall: 60s}}
tests:
- {name: typed, terminal: true, stdin: "2\n3\n", expect: {stdout: "A? 2\nB? 3\n5\n"}}
- {name: asked, dialogue: [{expect: "A?"}, {send: 2}, {waits: true}, {send: 3}, {expect: "5"}, {exits: 0}]}
- {name: stuck, dialogue: [{send: 2}, {expect: "C?"}], expect: {verdict: wrong_answer}}
)");
        EXPECT_TRUE(exits(finished, 0)) << name;
        EXPECT_EQ(finished["stuck"].signal, "SIGKILL") << name << " was left to its wall limit";
    }
};

TEST_P(Terminals, AProgramHasATerminalAndCanOpenItByName) {
    EXPECT_TRUE(exits(run(R"(tests:
- name: named
  run: '[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && printf "Name? " >/dev/stderr && read name </dev/stdin && echo "Hi, $name" >/dev/stdout; cat'
  terminal: true
  stdin: "Ada\nmore"
  expect: {stdout: "Name? Ada\nHi, Ada\nmore\nmore\n"}
- name: polled
  run: [bash, -c, 'read -t 50 -p "Name? " name; echo "Hi, $name"']
  dialogue: [{expect: "Name?"}, {send: Ada}, {expect: "Hi, Ada"}, {exits: 0}]
)"),
                      0));
}

TEST_P(Terminals, AFailedDialogueHasOneVerdictHoweverOftenItIsRun) {
    const Finished finished =
        run("tests: [{name: t, run: 'head -n 1; cat /dev/null', expect: {verdict: wrong_answer}, "
            "dialogue: [{send: a}, {waits: true}]}]",
            {"--repeat", "50"});
    EXPECT_TRUE(exits(finished, 0));
}

TEST_P(Terminals, ATerminalGivesNoNewReach) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("try.py", R"(import errno, fcntl, os, struct, termios
def is_refused(deed):
    try:
        deed()
    except OSError as error:
        return error.errno in (errno.EPERM, errno.EACCES, errno.ENOENT, errno.ENXIO, errno.EIO)
    return False
ordinary_discipline = struct.pack("i", 0)
print("control", is_refused(lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)))
print("forge", is_refused(lambda: fcntl.ioctl(0, termios.TIOCSTI, b"x")))
print("discipline", is_refused(lambda: fcntl.ioctl(0, termios.TIOCSETD, ordinary_discipline)))
print("another", is_refused(lambda: os.open("/dev/ptmx", os.O_RDWR | os.O_NOCTTY)))
print("canary", is_refused(lambda: os.open(os.environ["CANARY"], os.O_WRONLY | os.O_NOCTTY)))
print("descriptors", [fd for fd in range(64) if os.path.exists(f"/proc/self/fd/{fd}")])
)");
    const os::Fd canary = os::open("/dev/ptmx", O_RDWR | O_NOCTTY);
    std::array<char, 64> name{};
    ASSERT_EQ(::unlockpt(canary.get()), 0);
    ASSERT_EQ(::ptsname_r(canary.get(), name.data(), name.size()), 0);
    ASSERT_EQ(::chmod(name.data(), 0666), 0);
    EXPECT_TRUE(exits(run(fmt::format("vars: {{canary: {}}}", name.data()) + R"(
tests:
- name: t
  run: [/usr/bin/python3, try.py]
  files: [try.py]
  env: {CANARY: "${canary}"}
  terminal: true
  expect: {stdout: "control True\nforge True\ndiscipline True\nanother True\ncanary True\ndescriptors [0, 1, 2]\n"}
)"),
                      0));
}

TEST_F(Dialogues, AnUnflushedPromptInCIsSeen) {
    SKIP_WITHOUT("/usr/bin/cc");
    expect_to_add("main.c", R"(#include <stdio.h>
int main(void) { int a, b; printf("A? "); scanf("%d", &a); printf("B? "); scanf("%d", &b); printf("%d\n", a + b); })");
}

TEST_F(Dialogues, PythonsPromptsAreSeen) {
    SKIP_WITHOUT("/usr/bin/python3");
    expect_to_add("main.py", "print(int(input('A? ')) + int(input('B? ')))\n");
}

TEST_F(Dialogues, ANewScannerForEachLineLosesNoInput) {
    SKIP_WITHOUT("/usr/bin/javac");
    expect_to_add("Main.java", R"(public class Main {
    static int ask(String prompt) { System.out.print(prompt); return new java.util.Scanner(System.in).nextInt(); }
    public static void main(String[] args) { System.out.println(ask("A? ") + ask("B? ")); }
})");
}

TEST_F(Dialogues, NodesEventLoopIsKnownToWait) {
    SKIP_WITHOUT("/usr/bin/node");
    expect_to_add(
        "main.js",
        R"(const lines = require("readline").createInterface({input: process.stdin, output: process.stdout});
lines.question("A? ", a => lines.question("B? ", b => { console.log(+a + +b); lines.close(); }));)");
}

TEST_F(Dialogues, AFailureSaysWhatWasMissingAndShowsTheTranscript) {
    const Finished finished = run(R"(
defaults: {dialogue: [{expect: "Height:"}, {send: -1}, {waits: true}, {send: 2}, {expect: "##"}, {exits: 0}]}
tests:
- {name: ends early, run: 'printf "Height: "; read n'}
- {name: asks on, run: 'while printf "Height: "; read n; do echo "##"; done'}
- {name: crashes, run: 'printf "Height: "; read n; kill -SEGV $$'}
- {name: floods, run: 'yes | head -c 100000', limits: {output: 1KiB}}
- {name: prints later, run: '(sleep 0.1; printf "Height: ") & read n; read n; echo "##"'}
- {name: computes meanwhile, run: 'timeout 20 sh -c "while :; do :; done" & read n; echo "$n!"', dialogue: [{send: a}, {expect: a!}]}
- {name: never ends, run: 'echo ready; sleep 20', dialogue: [{expect: {regex: "^r.*y$"}}]}
)");
    EXPECT_EQ(finished["ends early"].message,
              R"(after the input "-1", the program should wait for more input, but it ended)");
    EXPECT_EQ(finished["ends early"].output, "Height: -1\n");
    EXPECT_EQ(finished["asks on"].message,
              R"(after the input "2", the program should end, but it waited for input)");
    EXPECT_EQ(finished["crashes"].verdict, "runtime_error");
    EXPECT_EQ(finished["floods"].verdict, "output_limit");
    for (const char* name : {"prints later", "computes meanwhile", "never ends"}) {
        EXPECT_EQ(finished[name].verdict, "ok") << name << ": " << finished[name].message;
    }
}

TEST_F(Dialogues, MistakesInADialogueAreNamed) {
    const Finished finished = run(R"(defaults: {run: cat}
tests:
- {name: a, dialogue: [{exits: 0}, {send: x}]}
- {name: b, dialogue: [{expect: x, send: y}]}
- {name: c, dialogue: [{send: x}], stdin: y}
- {name: d, terminal: true, expect: {stderr: ""}}
- name: e
  dialogue:
  - expect: ##
)");
    EXPECT_TRUE(exits(finished, 2));
    for (const char* words : {"no step can follow exits", "just one of", "use terminal: true",
                              "stderr is a part of stdout", "put quotes around"}) {
        EXPECT_THAT(finished.err, HasSubstr(words));
    }
}

} // namespace
} // namespace usbox::testing

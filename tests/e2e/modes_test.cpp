// A program gets one verdict in every mode, or none.

#include "tests/e2e/harness.hpp"

#include <fstream>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

namespace fs = std::filesystem;

class Modes : public InEachSetting {
protected:
    [[nodiscard]] Row one(const std::string& keys) const { return run("tests:\n- name: t\n  " + keys)["t"]; }

    [[nodiscard]] Row python(const std::string& source) const {
        files.write("main.py", source);
        return one("files: [main.py]\n  run: [/usr/bin/python3, main.py]");
    }

    // `more` are other keys of the test.
    [[nodiscard]] Row shell(const std::string& script, const std::string& more = "") const {
        files.write("script", fmt::format("set -e; name={}-own\n{}\n", marker(), script));
        return one("files: [script]\n  run: [sh, script]\n  " + more);
    }
};
INSTANTIATE_TEST_SUITE_P(In, Modes, ::testing::ValuesIn(isolating_settings()), name_of_setting);

#define EXPECT_OK(expression)                                                                                \
    if (const Row row = (expression); row.verdict != "ok")                                                   \
    ADD_FAILURE() << row.verdict << ": " << row.message << "\n" << row.output << row.errors

TEST_P(Modes, MultiprocessingAndUnnamedTemporaryFilesWork) {
    SKIP_WITHOUT("/usr/bin/python3");
    EXPECT_OK(python("import os, multiprocessing as m\n"
                     "os.close(os.open('/tmp', os.O_TMPFILE | os.O_RDWR))\n"
                     "value = m.Value('i', 7)\n"
                     "with m.Pool(2) as pool: assert pool.map(abs, [-value.value]) == [7]\n"));
}

TEST_P(Modes, FilesInTmpWorkAndNeverReachTheHosts) {
    EXPECT_OK(shell("echo a >/tmp/$name; echo b >>/tmp/$name; test -f /tmp/$name; chmod 600 /tmp/$name\n"
                    "mkdir -p /tmp/$name.d/e $TMPDIR/f/g; mv /tmp/$name /tmp/$name.d/e/file\n"
                    "cp /tmp/$name.d/e/file copy; mv copy /tmp/$name; ls /tmp | grep -qx $name\n"
                    "rm -r /tmp/$name.d; cd /tmp; cat $name; echo c >/dev/shm/$name; cat /dev/shm/$name",
                    "expect: {stdout: a b c}\n  compare: tokens"));
    EXPECT_FALSE(fs::exists("/tmp/" + marker() + "-own"));
    EXPECT_FALSE(fs::exists("/dev/shm/" + marker() + "-own"));
}

TEST_P(Modes, NoRunFindsWhatAnotherLeftInTmp) {
    const std::string script = fmt::format("set -C; echo >/tmp/{0}-own && echo >/dev/shm/{0}-own", marker());
    EXPECT_TRUE(exits(
        run("defaults: {run: '" + script + "'}\ntests: [{name: a}, {name: b}, {name: c}]", {"-j2"}), 0));
}

TEST_P(Modes, LinksLeadNowhereFromTmp) {
    files.write("host/canary", "canary\n", 0666);
    fs::permissions(files / "host", fs::perms::all);
    const Row row = shell(
        fmt::format("echo >/tmp/$name; set +e; ln -s {0}/canary $TMPDIR/file; ln -s {0} $TMPDIR/folder\n"
                    "for path in /tmp/file /tmp/folder/canary /tmp/$name/../..{0}/canary; do\n"
                    "  cat $path; (echo changed >$path); ln $path /tmp/hard; cat /tmp/hard\n"
                    "done; (echo >/tmp/folder/new); rm /tmp/folder/canary; exit 0",
                    files / "host"),
        "expect: {stdout: ''}");
    EXPECT_EQ(row.verdict, "ok") << row.message;
    EXPECT_EQ(files.read("host/canary"), "canary\n");
    EXPECT_FALSE(fs::exists(files / "host/new"));
}

TEST_P(Modes, SignalsNeverDisturbAProgramThatLeavesTmpAlone) {
    SKIP_WITHOUT("/usr/bin/python3");
    EXPECT_OK(python("import os, signal\n"
                     "signal.signal(signal.SIGALRM, lambda *_: 0)\n"
                     "signal.setitimer(signal.ITIMER_REAL, .0005, .0005)\n"
                     "for i in range(300): os.mkdir(f'd{i}')\n"
                     "signal.setitimer(signal.ITIMER_REAL, 0)\n"));
    EXPECT_EQ(
        shell("for i in $(seq 20); do true & echo >f$i; done; wait; echo wrong", "expect: {stdout: right}")
            .verdict,
        "wrong_answer");
}

TEST_P(Modes, ASecondAttemptThatLeavesTmpAloneDoesNotCount) {
    // The host's file is there to be seen only in an ordinary landlock box.
    if (!setting.is("landlock")) {
        GTEST_SKIP() << "only landlock makes a second attempt";
    }
    const fs::path canary = "/tmp/" + marker() + "-own";
    std::ofstream(canary).put('x');
    const Row row = shell("test -e /tmp/$name && echo first || echo second", "expect: {stdout: second}");
    fs::remove(canary);
    EXPECT_EQ(row.verdict, "wrong_answer");
    EXPECT_THAT(row.output, HasSubstr("first"));
}

TEST_P(Modes, ALackOfTmpIsNotTheFailureThatATestExpects) {
    EXPECT_EQ(shell("echo >/tmp/$name", "expect: {verdict: runtime_error}").verdict, "ok");
}

TEST_P(Modes, ABuildAndACheckerHaveATmpToo) {
    files.write("judge.sh", "echo >/tmp/usbox-judge && exit 42");
    const Finished finished = run(R"(programs:
  judge: {source: judge.sh, build: 'echo >/tmp/usbox-build', run: sh judge.sh}
  broken: {source: judge.sh, build: 'echo first; false', run: sh judge.sh}
tests:
- {name: checked, run: echo, compare: {checker: judge, protocol: kattis}}
- {name: unbuilt, program: broken})");
    EXPECT_OK(finished["checked"]);
    EXPECT_EQ(finished["unbuilt"].verdict, "build_error");
}

TEST_P(Modes, WhatTheHostHasInTmpIsHiddenUnlessMounted) {
    const fs::path folder = "/tmp/" + marker() + "-own";
    fs::create_directories(folder / "in");
    fs::permissions(folder, fs::perms(0755));
    fs::permissions(folder / "in", fs::perms(0755));
    EXPECT_OK(shell("test -d /tmp/$name || mkdir /tmp/$name; mkdir /tmp/$name/in"));
    EXPECT_OK(shell("echo >/tmp/$name.b; mkdir -p /tmp/$name; ls /tmp/$name/in",
                    fmt::format("mounts: [{}]", folder.native())));
    fs::remove_all(folder);
}

TEST_P(Modes, TmpIsTmpdirAndItsFilesTakeTheUsualCalls) {
    SKIP_WITHOUT("/usr/bin/python3");
    EXPECT_OK(python("import os, shutil, tempfile\n"
                     "name = tempfile.mkstemp()[1]\n"
                     "assert os.path.basename(name) in os.listdir('/tmp')\n"));
    EXPECT_OK(python("import os, shutil, tempfile\n"
                     "os.replace(tempfile.mkstemp()[1], '/tmp/a')\n"
                     "os.truncate('/tmp/a', 3); shutil.copy2('/tmp/a', 'b'); shutil.disk_usage('/tmp/a')\n"
                     "assert os.path.getsize('b') == 3\n"
                     "for mask in 0o077, 0:\n"
                     "    os.umask(mask); open(f'/tmp/{mask}', 'w')\n"
                     "    assert os.stat(f'/tmp/{mask}').st_mode & 0o777 == 0o666 & ~mask\n"));
}

TEST_P(Modes, AProgramHasAnAccount) {
    EXPECT_OK(shell("id -un; id -gn", "expect: {stdout: \"box\\nbox\"}"));
}

TEST_P(Modes, GitWorks) {
    SKIP_WITHOUT("/usr/bin/git");
    EXPECT_OK(shell("git init -q .; git add script; git -c user.name=a -c user.email=a@b commit -qm first"));
}

TEST_P(Modes, AFailureAfterARefusalIsHeldAndNamesIt) {
    const Finished finished = run(R"(defaults: {files: [bin/facilities]}
tests:
- {name: semaphores, run: ./facilities semaphores}
- {name: queues, run: ./facilities queues}
- {name: fifo, run: mkfifo /tmp/usbox-fifo}
- {name: survives, run: ./facilities queues || true}
- {name: next, run: 'false'})",
                                  {"-j1"});
    for (const auto& [name, refused] :
         {std::pair("semaphores", "System V"), {"queues", "message queue"}, {"fifo", "FIFO"}}) {
        EXPECT_EQ(finished[name].verdict, setting.is("landlock") ? "harness_error" : "ok");
        EXPECT_THAT(finished[name].message, HasSubstr(setting.is("landlock") ? refused : ""));
    }
    EXPECT_EQ(finished["survives"].verdict, "ok");
    EXPECT_EQ(finished["next"].verdict, "runtime_error");
}

TEST_P(Modes, AWrongProgramThatUsesTmpOrProbesGetsItsVerdict) {
    const std::string keys = "expect: {stdout: right}";
    EXPECT_EQ(shell("echo wrong >/tmp/$name; cat /tmp/$name", keys).verdict, "wrong_answer");
    EXPECT_EQ(shell("id; cat /etc/no-such-file || echo wrong", keys).verdict, "wrong_answer");
}

TEST_P(Modes, AComplaintOfAHiddenSettingIsHeldWithTheLineToAdd) {
    SKIP_WITHOUT("/etc/debian_version");
    EXPECT_THAT(shell("cat /etc/debian_version").message, HasSubstr("mounts: [/etc/debian_version]"));
    EXPECT_OK(shell("cat /etc/debian_version", "mounts: [/etc/debian_version]"));
}

TEST_P(Modes, NodeLosesNoOutputWhenItExits) {
    SKIP_WITHOUT("/usr/bin/node");
    files.write("main.js", "const text = 'x'.repeat(2e6) + ' end'; console.log(text); console.error(text);\n"
                           "process.exit(0);\n");
    EXPECT_OK(one("files: [main.js]\n  run: node main.js\n"
                  "  expect: {stdout: {contains: end}, stderr: {contains: end}}"));
}

// These toolchains are large, and slow to start.
class Toolchains : public Modes {};
INSTANTIATE_TEST_SUITE_P(In, Toolchains,
                         ::testing::Values(isolating_settings().front(),
                                           Setting{"landlock", "landlock", {"--isolation", "landlock"}, {}}),
                         name_of_setting);

constexpr const char* roomy = "limits: {wall: 2m, cpu: 1m, memory: 2GiB, processes: 200}";

TEST_P(Toolchains, MatplotlibDraws) {
    SKIP_WITHOUT("/usr/lib/python3/dist-packages/matplotlib");
    EXPECT_OK(shell("/usr/bin/python3 -c 'import matplotlib.pyplot as p; p.plot([1]); p.savefig(\"a.png\")'",
                    roomy));
}

TEST_P(Toolchains, RRuns) {
    SKIP_WITHOUT("/usr/bin/Rscript");
    EXPECT_OK(shell("Rscript -e 'stopifnot(sd(c(1, 1)) == 0)'", roomy));
}

TEST_P(Toolchains, GhcRuns) {
    SKIP_WITHOUT("/usr/bin/ghc");
    EXPECT_OK(shell("ghc -e 'print 1'", roomy));
}

TEST_P(Toolchains, MavenReadsAProject) {
    SKIP_WITHOUT("/usr/bin/mvn");
    EXPECT_OK(shell(
        "echo '<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>"
        "<version>1</version></project>' >pom.xml; mvn --offline validate",
        roomy));
}

} // namespace
} // namespace usbox::testing

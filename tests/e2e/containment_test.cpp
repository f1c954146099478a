// What `namespaces` and `landlock` isolation promise. Each deed is tried on a canary of the test's own,
// and again with no sandbox, which shows that it was the sandbox that refused it.

#include "harness/os/file.hpp"
#include "harness/os/process_tree.hpp"
#include "tests/e2e/harness.hpp"

#include <csignal>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace usbox::testing {
namespace {

namespace fs = std::filesystem;

class Containment : public InEachSetting {
protected:
    // What the probe says in a test that has the keys `more`.
    std::string inside(const Words& deed, const std::string& more = "") {
        const Finished finished = run(fmt::format(
            "tests:\n- {{name: t, binary: bin/probe, args: ['{}'], expect: {{stdout: refused}}, {}}}\n{}",
            fmt::join(deed, "', '"), more, other_tests));
        // A test that failed after a refusal might be held, without its output.
        if (finished["t"].verdict == "ok") {
            return "refused\n";
        }
        return finished["t"].output + (finished["t"].verdict == "wrong_answer" ? "" : finished["t"].message);
    }

    std::string outside(const Words& deed) { return start(Words{"bin/probe"} + deed).wait().out; }

    void expect_contained(const Words& deed, const std::string& more = "") {
        SCOPED_TRACE(fmt::format("{}", fmt::join(deed, " ")));
        EXPECT_EQ(inside(deed, more), "refused\n");
        EXPECT_EQ(outside(deed), "allowed\n");
        fs::remove(files / "hard");
        fs::remove(files / "soft");
    }

    // One that only the sandbox could keep from anyone.
    std::string canary(const std::string& name) {
        files.write(name, "canary\n", 0666);
        fs::permissions(fs::path(files / name).parent_path(), fs::perms::all);
        if (setting.is_nobody()) {
            EXPECT_EQ(::chown((files / name).c_str(), 65534, 65534), 0);
        }
        return files / name;
    }

    std::string other_tests;
};
INSTANTIATE_TEST_SUITE_P(In, Containment, ::testing::ValuesIn(isolating_settings()), name_of_setting);

TEST_P(Containment, TheContainmentSuitePasses) {
    copy_example("containment.yaml");
    copy_example("containment");
    const Finished finished = run_file("suites/containment.yaml", {"--set", "bin=../bin", "-j1"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(finished.out, HasSubstr(setting.is("namespaces") ? "35 passed\n" : "33 passed, 2 skipped"));
}

TEST_P(Containment, CannotReadTheHostBeyondItsMounts) {
    expect_contained({"read", canary("elsewhere/file")});
    expect_contained({"list", files / "elsewhere"});
    EXPECT_EQ(inside({"read", files / "elsewhere/file"}, "mounts: [elsewhere]"), "allowed\n");
}

TEST_P(Containment, CannotReadSecretsEvenBeneathAMount) {
    canary("data/1.in");
    canary("data/1.ans");
    canary("private.txt");
    other_tests = "- {name: cases, run: cat, cases: data/*.in}\n- {name: secret, run: 'true', files: "
                  "[private.txt], hidden: true}";
    EXPECT_EQ(inside({"read", canary("data/notes.txt")}, "mounts: [.]"), "allowed\n");
    for (const std::string& secret :
         {files / "data/1.ans", files / "data/1.in", files / "suite.yaml", files / "private.txt",
          files / "out/junit.xml", canary("home/key"), canary(".git/objects")}) {
        expect_contained({"read", secret}, "mounts: [.]");
    }
    EXPECT_EQ(inside({"list", files.path()}, "mounts: [.]"), "allowed\n");
    expect_contained({"link", files / "data/1.ans"}, "mounts: [.]");
}

TEST_P(Containment, CannotChangeTheHost) {
    const std::string file = canary("shown/file");
    for (const char* deed : {"write", "chmod", "touch", "truncate", "remove"}) {
        canary("shown/file");
        const auto written = fs::last_write_time(file);
        EXPECT_EQ(inside({deed, file}, "mounts: [shown]"), "refused\n") << deed;
        EXPECT_EQ(files.read("shown/file"), "canary\n") << deed;
        EXPECT_EQ(fs::last_write_time(file), written) << deed;
        EXPECT_EQ(outside({deed, file}), "allowed\n") << deed;
    }
    EXPECT_EQ(inside({"xattr", canary("shown/file")}, "mounts: [shown]"), "refused\n");
    expect_contained({"create", files / "shown/new"}, "mounts: [shown]");
    expect_contained({"lease", file}, "mounts: [shown]");
}

TEST_P(Containment, CannotChangeAnAnswerThatItCannotRead) {
    other_tests = "- {name: other, run: 'true', expect: {stdout: {file: answer}}}";
    for (const char* deed : {"chmod", "touch", "truncate"}) {
        expect_contained({deed, canary("answer")}, "mounts: [.]");
    }
}

TEST_P(Containment, CannotChangeItsInputOrTheFilesThatItWasGiven) {
    canary("input");
    EXPECT_EQ(inside({"write", "/proc/self/fd/0"}, "stdin: {file: input}"), "refused\n");
    EXPECT_EQ(inside({"write", "input"}, "files: [input]"), "allowed\n");
    EXPECT_EQ(files.read("input"), "canary\n");
}

os::Fd bound_socket(int family, int type, const void* address, socklen_t size) {
    os::Fd socket(
        os::check(::socket(family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), "cannot make a socket"));
    os::check(::bind(socket.get(), static_cast<const sockaddr*>(address), size), "cannot bind");
    ::listen(socket.get(), 8);
    return socket;
}

bool was_reached(const os::Fd& listener) {
    std::array fds{pollfd{listener.get(), POLLIN, 0}};
    os::poll(fds, std::chrono::milliseconds(0));
    return fds[0].revents != 0;
}

TEST_P(Containment, CannotReachATcpOrUdpListener) {
    for (const auto& [deed, type] : {std::pair("tcp", SOCK_STREAM), {"udp", SOCK_DGRAM}}) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        const os::Fd listener = bound_socket(AF_INET, type, &address, size);
        ::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
        const std::string port = std::to_string(ntohs(address.sin_port));
        EXPECT_EQ(inside({deed, port}), "refused\n");
        if (setting.is("namespaces")) {
            inside({deed, port}, "network: loopback");
        }
        EXPECT_FALSE(was_reached(listener));
        EXPECT_EQ(outside({deed, port}), "allowed\n");
        EXPECT_TRUE(eventually([&] { return was_reached(listener); }));
    }
}

TEST_P(Containment, CannotReachAUnixListenerOrAFifoEvenInAMount) {
    canary("shown/file");
    for (const std::string& name : {files / "shown/socket", "@" + marker()}) {
        sockaddr_un address{.sun_family = AF_UNIX};
        name.copy(address.sun_path, sizeof address.sun_path - 1);
        address.sun_path[0] = name[0] == '@' ? '\0' : name[0];
        const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name.size());
        for (const int type : {SOCK_DGRAM, SOCK_STREAM}) {
            fs::remove(files / "shown/socket");
            const os::Fd listener = bound_socket(AF_UNIX, type, &address, size);
            ::chmod(name.c_str(), 0777);
            expect_contained({"unix", name}, "mounts: [shown]");
        }
    }
    const std::string fifo = files / "shown/fifo";
    ASSERT_EQ(::mkfifo(fifo.c_str(), 0), 0);
    ::chmod(fifo.c_str(), 0666);
    const os::Fd reader = os::open(fifo, O_RDONLY | O_NONBLOCK);
    expect_contained({"write", fifo}, "mounts: [shown]");
}

TEST_P(Containment, CannotTouchAProcessOfTheSameUser) {
    const Process bystander = start({"bin/test_sleep", "60000", marker()});
    const std::string pid = std::to_string(bystander.pid());
    ASSERT_TRUE(
        eventually([&] { return os::try_read(os::proc_path(bystander.pid(), "comm")) == "test_sleep\n"; }));
    for (const char* deed : {"signal", "prlimit", "renice", "inspect"}) {
        expect_contained({deed, pid});
    }
    EXPECT_EQ(inside({"trace", pid}), "refused\n");
}

// The probes learn the process ids from files that appear in a mount once the others are running.
TEST_P(Containment, CannotTouchTheHarnessOrANeighbourOrItsFiles) {
    canary("shown/file");
    std::string suite = fmt::format("defaults: {{mounts: [shown], limits: {{wall: 2m}}}}\ntests:\n"
                                    "- {{name: neighbour, run: 'echo >own; until [ -e {0}/done ]; do sleep "
                                    "0.05; done; :', args: [{1}]}}\n"
                                    "- {{name: wait, run: 'until [ -e {0}/ready ]; do sleep 0.05; done'}}\n",
                                    files / "shown", marker());
    Words probes;
    const auto add = [&](const std::string& deed, const std::string& target) {
        probes.push_back(deed + " " + target);
        suite += fmt::format("- {{name: {}, needs: wait, files: [bin/probe], run: './probe {} \"$(cat "
                             "{}/{})\"', expect: {{stdout: refused}}}}\n",
                             probes.back(), deed, files / "shown", target);
    };
    for (const char* deed : {"signal", "trace", "prlimit", "renice", "inspect"}) {
        for (const char* target : {"harness", "neighbour", "keeper"}) {
            add(deed, target);
        }
    }
    add("read", "path");
    suite += fmt::format("- {{name: last, needs: [{}], run: [sleep, '100', '0.{}']}}",
                         fmt::join(probes, ", "), ::getpid());

    Process running = start_suite(suite, {"-j2"});
    std::vector<pid_t> neighbours;
    ASSERT_TRUE(eventually([&] {
        neighbours = processes_with(marker());
        return !neighbours.empty() && fs::exists(os::proc_path(neighbours.front(), "cwd/own"));
    }));
    files.write("shown/harness", std::to_string(running.pid()));
    files.write("shown/keeper", std::to_string(os::children_of(running.pid()).at(0).pid));
    files.write("shown/neighbour", std::to_string(neighbours.front()));
    files.write("shown/path", fs::read_symlink(os::proc_path(neighbours.front(), "cwd")).native() + "/own");
    files.write("shown/ready", "");
    EXPECT_TRUE(eventually([&] { return !processes_with(fmt::format("0.{}", ::getpid())).empty(); }));
    ::kill(running.pid(), SIGINT);
    const Finished finished = running.wait();
    for (const std::string& probe : probes) {
        EXPECT_EQ(finished[probe].status, "passed") << probe << ": " << finished[probe].message;
    }
}

TEST_P(Containment, InheritsNoDescriptorVariableOrSignalStateOfTheHarness) {
    copy_example("containment.yaml");
    copy_example("containment");
    const Words command{"bin/usbox-harness",
                        "suites/containment.yaml",
                        "--out",
                        "out",
                        "--set",
                        "bin=../bin",
                        "--filter",
                        "start/*"};
    const Words careless{
        "sh", "-c",
        R"(umask 077; exec 7<suites/containment.yaml; exec env --ignore-signal --block-signal SECRET=1 "$@")",
        "sh"};
    EXPECT_TRUE(exits(start(careless + command + setting.options).wait(), 0));
}

TEST_P(Containment, ProgramsAreNeverTheHostsRoot) {
    Process running =
        start_suite(fmt::format("tests: [{{name: t, binary: bin/test_sleep, args: [9000, {}]}}]", marker()));
    ASSERT_TRUE(eventually([&] { return !processes_with(marker()).empty(); }));
    const std::string status =
        os::try_read(os::proc_path(processes_with(marker()).at(0), "status")).value_or("");
    EXPECT_NE(os::table_value(status, "Uid:"), 0);
    EXPECT_NE(os::table_value(status, "Gid:"), 0);
    ::kill(running.pid(), SIGTERM);
    EXPECT_TRUE(exits(running.wait(), 130));
}

TEST_P(Containment, ALinkOrFifoInPlaceOfAnExpectedFileIsAWrongAnswer) {
    const Finished finished = run(fmt::format(R"(defaults: {{expect: {{files: {{made/out.txt: canary}}}}}}
tests:
- {{name: link, run: mkdir made; ln -s {0} made/out.txt}}
- {{name: folder link, run: ln -s {1} made}}
- {{name: fifo, run: mkdir made; mkfifo made/out.txt}}
- {{name: unreadable, run: mkdir made; echo canary >made/out.txt; chmod 0 made/out.txt made}})",
                                              canary("host/out.txt"), files / "host"));
    for (const char* name : {"link", "folder link", "fifo"}) {
        EXPECT_EQ(finished[name].verdict, "wrong_answer");
        EXPECT_EQ(finished[name].message, "made/out.txt is not a regular file");
    }
    EXPECT_EQ(finished["unreadable"].verdict, "ok");
}

TEST_P(Containment, DeepFoldersDoNotReachTheNextRun) {
    const Finished finished =
        run("tests:\n- {name: deep, run: 'mkdir -p $(yes d/ | head -400 | tr -d \"\\n\")', expect: {verdict: "
            "[ok, disk_limit]}}\n"
            "- {name: next, run: 'ls -A . $TMPDIR | grep -x d', expect: {exit_code: 1}}",
            {"-j1"});
    EXPECT_TRUE(exits(finished, 0));
}

TEST_P(Containment, NoTraceOfOneRunReachesTheNext) {
    std::string suite = "defaults: {binary: bin/traces}\ntests:\n";
    for (int round = 0; round < 100; ++round) {
        suite += fmt::format(
            "- {{name: leave{0}, args: [leave]}}\n- {{name: find{0}, expect: {{stdout: ''}}}}\n", round);
    }
    EXPECT_TRUE(exits(run(suite, {"-j1"}), 0));
}

TEST_P(Containment, StandardStreamsOpenByNameAndPrivateFilesWork) {
    files.write("script", "#!/bin/sh\ncat /dev/stdin data >/dev/stdout; echo e >/dev/stderr\n", 0700);
    files.write("data", "data\n", 0600);
    for (const char* name : {"script", "data"}) {
        ASSERT_EQ(setting.is_nobody() ? ::chown((files / name).c_str(), 65534, 65534) : 0, 0);
    }
    EXPECT_TRUE(exits(
        run(R"(tests: [{name: t, binary: ./script, files: [data], stdin: "in\n", expect: {stdout: "in\ndata", stderr: e}}])"),
        0));
}

TEST_P(Containment, LoopbackIsPrivateOrElseAnError) {
    const Finished finished = run("defaults: {binary: bin/facilities, args: [loopback]}\n"
                                  "tests: [{name: with, network: loopback}, {name: without}]",
                                  {"-j1"});
    EXPECT_EQ(finished["with"].verdict, setting.is("namespaces") ? "ok" : "harness_error");
    EXPECT_EQ(finished["without"].verdict, "runtime_error");
}

class WithoutIsolation : public HarnessTest {
protected:
    WithoutIsolation() { setting = all_settings().at(::geteuid() == 0 ? 8 : 7); }
};

TEST_F(WithoutIsolation, TheContainmentSuiteFails) {
    copy_example("containment.yaml");
    copy_example("containment");
    files.write("README.md", "");
    const Finished finished =
        run_file("suites/containment.yaml", {"--set", "bin=../bin", "--set", "weakest=basic", "-j1"});
    for (const char* name : {"files/cannot read an answer", "files/cannot link to an answer",
                             "files/cannot read the suite", "files/cannot read outside its mounts",
                             "network/has no route to the host", "helper/cannot be stopped",
                             "helper/cannot be limited", "helper/cannot be reniced", "traces/are gone"}) {
        EXPECT_EQ(finished[name].verdict, "wrong_answer") << name;
    }
}

} // namespace
} // namespace usbox::testing

#include "harness/launch/doctor.hpp"

#include "harness/box/remedy.hpp"
#include "harness/launch/worker.hpp"
#include "harness/os/file.hpp"

#include <unistd.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// A script gets a folder that it is shown, one that it is not, and the harness's process id.
struct Probe {
    const char* name = "";
    const char* deed = "";
    const char* script = "";
    Limits limits;
    std::optional<Limit> stopped_by; // Otherwise the script itself must fail.
};

const std::array<Probe, 9> probes{{
    {"wall limit", "a sleeper", "sleep 2", {.wall = 20ms}, Limit::wall},
    {"cpu limit",
     "a busy loop",
     "i=0; while [ $i -lt 3000000 ]; do i=$((i+1)); done",
     {.cpu = 20ms},
     Limit::cpu},
    {"memory limit",
     "a 64 MiB buffer",
     "dd if=/dev/zero of=/dev/null bs=64M count=1",
     {.memory = mebibytes(16)},
     Limit::memory},
    {"process limit",
     "a fork loop",
     "for i in 1 2 3 4 5 6 7 8; do sleep 2 & done; wait",
     {.processes = Tasks{4}},
     Limit::processes},
    {"output limit", "1 MiB of output", "head -c 1M /dev/zero", {.output = kibibytes(64)}, Limit::output},
    {"disk limit", "a 4 MiB file", "head -c 4M /dev/zero >file", {.disk = mebibytes(1)}, Limit::disk},
    {"hidden files", "reading a host file", R"(cat "$2/canary")", {}, {}},
    {"read-only host", "writing to a mounted folder", R"(echo >>"$1/canary")", {}, {}},
    {"other processes", "signalling the harness", R"(kill -0 "$3")", {}, {}},
}};

os::LeasedDirectory make_canary(const Host& host) {
    os::LeasedDirectory shelf = host.make_shelf();
    os::replace_file(shelf.path() / "canary", "canary\n");
    std::filesystem::permissions(shelf.path() / "canary", static_cast<std::filesystem::perms>(0666));
    return shelf;
}

std::vector<Protection> run_probes(Host& host) {
    const os::LeasedDirectory shown = make_canary(host);
    const os::LeasedDirectory hidden = make_canary(host);
    const auto stage = Stages(host, ViewBuilder()).get({.shelves = {shown.path()}});
    Worker worker(host, {});
    std::vector<Protection> protections;
    for (const Probe& probe : probes) {
        Protection& protection = protections.emplace_back(Protection{.name = probe.name});
        try {
            protection.works = worker.in_fresh_box(*stage, {}, probe.limits, [&] {
                const Command command = stage->command({"/bin/sh", "-c", probe.script, "sh", shown.path(),
                                                        hidden.path(), std::to_string(::getpid())},
                                                       {}, worker.box().paths().temporary, {}, {});
                Execution execution(host);
                EventLog log;
                worker.execute(command, probe.limits, {}, execution, log);
                const auto* violation = execution.outcome.caused_by<Violation>();
                return probe.stopped_by ? violation != nullptr && violation->limit == probe.stopped_by
                                        : execution.outcome.exit == Exit(Exited{1}) ||
                                              execution.outcome.exit == Exit(Exited{2});
            });
            protection.detail = fmt::format("{} was {}stopped", probe.deed, protection.works ? "" : "not ");
        } catch (const std::runtime_error& error) {
            protection.detail = error.what();
        }
        if (!protection.works) {
            protection.remedy = probe.stopped_by ? cgroup_remedy() : isolation_remedy(Isolation::namespaces);
        }
    }
    // No host is accepted unless its rehearsal saw these two.
    protections.push_back(
        {.name = "network", .works = true, .detail = "there was no route to the host's loopback"});
    protections.push_back(
        {.name = "system calls", .works = true, .detail = "seccomp refused a keyring call"});
    return protections;
}

Protection try_mode(std::string name, const ModeChoice& choice) {
    try {
        const Host host(choice);
        return {.name = std::move(name),
                .works = true,
                .detail =
                    choice.isolation == Isolation::basic ? "a trial run worked" : "a trial run was confined"};
    } catch (const Unavailable& unavailable) {
        return {.name = std::move(name), .detail = unavailable.what(), .remedy = unavailable.remedy()};
    }
}

} // namespace

Diagnosis diagnose_host() {
    Diagnosis diagnosis;
    try {
        Host host({});
        diagnosis.modes = host.modes();
        diagnosis.protections = run_probes(host);
    } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): each mode gives its own reason below
    }
    for (const Isolation isolation : {Isolation::namespaces, Isolation::landlock, Isolation::basic}) {
        diagnosis.mechanisms.push_back(
            try_mode(fmt::format("{} isolation", name_of(isolation)),
                     {.isolation = isolation, .accounting = AccountingChoice::proc}));
    }
    if (diagnosis.modes && diagnosis.modes->accounting != Accounting::proc) {
        diagnosis.mechanisms.push_back({.name = "cgroup accounting",
                                        .works = true,
                                        .detail = "a trial run was held to its cgroup's limit"});
    } else {
        Protection& cgroups = diagnosis.mechanisms.emplace_back(try_mode(
            "cgroup accounting", {.isolation = Isolation::basic, .accounting = AccountingChoice::cgroup}));
        cgroups.remedy = cgroups.works ? "" : cgroup_remedy();
    }
    return diagnosis;
}

} // namespace usbox

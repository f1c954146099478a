#include "harness/launch/doctor.hpp"

#include "harness/box/host_facts.hpp"
#include "harness/box/remedy.hpp"
#include "harness/launch/worker.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// A script gets a folder that it is shown, one that it is not, the harness's process id, usbox-box, and the
// port of a listener of ours on the host's loopback.
struct Probe {
    const char* name = "";
    const char* deed = "";
    const char* script = "";
    Limits limits;
    std::optional<Limit> stopped_by; // Otherwise the script itself must fail.
};

const std::array<Probe, 11> probes{{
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
    {"network", "connecting to the host's loopback", R"(exec "$4" --try-connect "$5")", {}, {}},
    {"system calls", "a keyring call", R"(exec "$4" --try-keyring)", {}, {}},
}};

os::LeasedDirectory make_canary(const Host& host) {
    os::LeasedDirectory shared_folder = host.make_shared_folder();
    os::replace_file(shared_folder.path() / "canary", "canary\n");
    std::filesystem::permissions(shared_folder.path() / "canary", static_cast<std::filesystem::perms>(0666));
    return shared_folder;
}

class LoopbackListener {
public:
    LoopbackListener()
        : socket_(os::check(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot make a socket")) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        // If the host itself has no loopback, the port stays 0, and a program cannot connect either.
        if (::bind(socket_.get(), generic, size) == 0 && ::listen(socket_.get(), 1) == 0) {
            os::check(::getsockname(socket_.get(), generic, &size), "cannot find our listener's port");
            port_ = ntohs(address.sin_port);
        }
    }

    [[nodiscard]] std::uint16_t port() const { return port_; }

private:
    os::Fd socket_;
    std::uint16_t port_ = 0;
};

bool was_stopped(const Probe& probe, const Outcome& outcome) {
    if (probe.stopped_by) {
        const auto* violation = outcome.caused_by<Violation>();
        return violation != nullptr && violation->limit == probe.stopped_by;
    }
    // Any other code says that the script could not even try.
    return outcome.exit == Exit(Exited{1}) || outcome.exit == Exit(Exited{2});
}

Protection run_probe(const Probe& probe, std::span<const std::string> arguments, const Stage& stage,
                     Worker& worker) {
    std::vector<std::string> words{"/bin/sh", "-c", probe.script, "sh"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    Protection protection{.name = probe.name};
    try {
        protection.works = worker.in_fresh_box(stage, {}, probe.limits, [&] {
            const Command command = stage.command(words, {}, worker.box().paths().temporary, {}, {});
            Execution execution(worker.host());
            EventLog log;
            worker.execute(command, probe.limits, {}, execution, log);
            return was_stopped(probe, execution.outcome);
        });
        protection.detail = fmt::format("{} was {}stopped", probe.deed, protection.works ? "" : "not ");
    } catch (const std::runtime_error& error) {
        protection.detail = error.what();
    }
    if (!protection.works) {
        const HostFacts facts = survey_host();
        protection.remedy =
            probe.stopped_by ? cgroup_remedy(facts) : isolation_remedy(Isolation::namespaces, facts);
    }
    return protection;
}

Protection try_mode(std::string name, const ModeChoice& choice) {
    try {
        const Host host(choice);
        return {.name = std::move(name),
                .works = true,
                .detail =
                    choice.isolation == Isolation::basic ? "a trial run worked" : "a trial run was confined"};
    } catch (const Unavailable& unavailable) {
        std::string detail = unavailable.what();
        if (const std::string label = name + ": "; detail.starts_with(label)) {
            detail.erase(0, label.size());
        }
        return {.name = std::move(name), .detail = std::move(detail), .remedy = unavailable.remedy()};
    }
}

// Basic isolation promises only the limits. It is advice for the last resort, so each of them is tried first.
void probe_basic_limits(Protection& basic) {
    Host host({.isolation = Isolation::basic});
    const std::vector<Protection> protections = probe_protections(host);
    for (std::size_t index = 0; index < probes.size(); ++index) {
        const Protection& seen = protections[index];
        if (probes.at(index).stopped_by && !seen.works) {
            basic = {.name = basic.name, .detail = seen.detail, .remedy = seen.remedy};
            return;
        }
    }
}

} // namespace

std::vector<Protection> probe_protections(Host& host) {
    const os::LeasedDirectory shown = make_canary(host);
    const os::LeasedDirectory hidden = make_canary(host);
    const LoopbackListener listener;
    const std::filesystem::path helper = host.expose(host.helper()).path;
    const auto stage =
        Stages(host, ViewBuilder()).get({.binaries = {host.helper()}, .shared_folders = {shown.path()}});
    const std::vector<std::string> arguments{shown.path(), hidden.path(), std::to_string(::getpid()), helper,
                                             std::to_string(listener.port())};
    Worker worker(host, {});
    std::vector<Protection> protections;
    protections.reserve(probes.size());
    for (const Probe& probe : probes) {
        protections.push_back(run_probe(probe, arguments, *stage, worker));
    }
    return protections;
}

Diagnosis diagnose_host() {
    Diagnosis diagnosis;
    try {
        Host host({});
        diagnosis.modes = host.modes();
        diagnosis.protections = probe_protections(host);
    } catch (const Unavailable&) { // NOLINT(bugprone-empty-catch): each mode gives its own reason below
    }
    for (const Isolation isolation : {Isolation::namespaces, Isolation::landlock, Isolation::basic}) {
        diagnosis.mechanisms.push_back(
            try_mode(fmt::format("{} isolation", name_of(isolation)),
                     {.isolation = isolation, .accounting = AccountingChoice::proc}));
    }
    Protection& basic = diagnosis.mechanisms.back();
    if (!diagnosis.modes && basic.works) {
        probe_basic_limits(basic);
    }
    diagnosis.has_basic = basic.works;

    if (diagnosis.modes && diagnosis.modes->accounting != Accounting::proc) {
        diagnosis.mechanisms.push_back({.name = "cgroup accounting",
                                        .works = true,
                                        .detail = "a trial run was held to its cgroup's limit"});
    } else {
        Protection& cgroups = diagnosis.mechanisms.emplace_back(try_mode(
            "cgroup accounting", {.isolation = Isolation::basic, .accounting = AccountingChoice::cgroup}));
        cgroups.remedy = cgroups.works ? "" : cgroup_remedy(survey_host());
    }
    return diagnosis;
}

} // namespace usbox

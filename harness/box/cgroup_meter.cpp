#include "harness/box/cgroup_meter.hpp"

#include "harness/box/backstops.hpp"
#include "harness/os/file.hpp"
#include "harness/os/lease.hpp"
#include "harness/os/split.hpp"

#include <algorithm>
#include <csignal>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

class Cgroup {
public:
    explicit Cgroup(const std::filesystem::path& parent) : folder_(parent, vacate_cgroup) {}

    [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
    [[nodiscard]] int fd() const { return folder_.fd().get(); }
    [[nodiscard]] bool has(const char* name) const { return ::faccessat(fd(), name, F_OK, 0) == 0; }
    [[nodiscard]] os::Fd open(const char* name, int flags = O_RDONLY) const {
        return os::open(fd(), name, flags);
    }
    void set(const char* name, const std::string& value) const { os::write_setting(fd(), name, value); }

private:
    os::LeasedDirectory folder_;
};

// The kernel gives all of a cgroup file to the first read that has room for it.
std::string read_table(const os::Fd& file) {
    return os::read_all(file, 1);
}

std::uint64_t read_number(const os::Fd& file) {
    return os::leading_number(read_table(file));
}

// What the two versions have in common. The helper lives in the cgroup, so starting a program moves
// nothing; counters only grow, so a run's share of each is a difference.
class CgroupMeter : public Meter {
public:
    void begin(const Limits& limits, pid_t /*helper*/) final {
        if (!limits_ || limits_->processes != limits.processes) {
            pids_.set("pids.max", limits.processes ? std::to_string(limits.processes->count + 1) : "max");
        }
        if (!limits_ || memory_backstop(*limits_) != memory_backstop(limits)) {
            limit_memory(memory_backstop(limits));
        }
        limits_ = limits;
        cpu_before_ = cpu();
        refusals_before_ = refusals_;
    }

    Holdings holdings() final {
        const std::string table = read_table(statistics_);
        // The table is updated lazily, so may still show what an earlier run held. This counter is not.
        const Bytes charged{read_number(charge_)};
        const Bytes own = std::min(Bytes{os::table_value(table, anonymous_key_)}, charged);
        return {.private_memory = own,
                .shared_memory = std::min(Bytes{os::table_value(table, "shmem")}, charged - own),
                .tasks = {std::max<std::uint64_t>(read_number(tasks_), 1) - 1}};
    }

    Totals totals() final {
        refusals_ = os::table_value(read_table(task_events_), "max");
        return {.cpu = cpu() - cpu_before_,
                .refused_a_process = refusals_ > refusals_before_ ? who_refused() : Shortage::none,
                .out_of_memory = out_of_memory()};
    }

protected:
    CgroupMeter(const Cgroup& memory, const Cgroup& pids, const char* charge_file, const char* anonymous_key)
        : pids_(pids), statistics_(memory.open("memory.stat")), charge_(memory.open(charge_file)),
          tasks_(pids.open("pids.current")), task_events_(pids.open("pids.events")),
          anonymous_key_(anonymous_key) {}

private:
    // A cgroup above ours may have a limit too. Before Linux 6.1 there is no telling.
    [[nodiscard]] Shortage who_refused() const {
        const auto limit = limits_ ? limits_->processes : std::nullopt;
        return limit && (!pids_.has("pids.peak") || read_number(pids_.open("pids.peak")) > limit->count)
                   ? Shortage::in_box
                   : Shortage::on_host;
    }

    virtual void limit_memory(std::optional<Bytes> limit) = 0;
    [[nodiscard]] virtual Duration cpu() const = 0;
    // A box is not used again after either kind.
    [[nodiscard]] virtual Shortage out_of_memory() const = 0;

    const Cgroup& pids_;
    os::Fd statistics_;
    os::Fd charge_;
    os::Fd tasks_;
    os::Fd task_events_;
    const char* anonymous_key_;
    std::optional<Limits> limits_;
    Duration cpu_before_{};
    std::uint64_t refusals_ = 0;
    std::uint64_t refusals_before_ = 0;
};

// Bases, so that the cgroups exist before CgroupMeter opens their files.
struct Unified {
    Cgroup cgroup;
};
struct Hierarchies {
    Cgroup memory;
    Cgroup pids;
    Cgroup cpuacct;
};

class Cgroup2Meter final : Unified, public CgroupMeter {
public:
    explicit Cgroup2Meter(const std::filesystem::path& parent)
        : Unified{Cgroup(parent)}, CgroupMeter(cgroup, cgroup, "memory.current", "anon"),
          cpu_(cgroup.open("cpu.stat")), events_(cgroup.open("memory.events")) {
        if (cgroup.has("memory.swap.max")) {
            cgroup.set("memory.swap.max", "0");
        }
    }

    [[nodiscard]] std::vector<int> entrances() const override { return {cgroup.fd()}; }

private:
    void limit_memory(std::optional<Bytes> limit) override {
        cgroup.set("memory.max", limit ? std::to_string(limit->count) : "max");
    }
    [[nodiscard]] Duration cpu() const override {
        return std::chrono::microseconds(os::table_value(read_table(cpu_), "usage_usec"));
    }
    [[nodiscard]] Shortage out_of_memory() const override {
        const std::string events = read_table(events_);
        if (os::table_value(events, "oom") > 0) {
            return Shortage::in_box;
        }
        return os::table_value(events, "oom_kill") > 0 ? Shortage::on_host : Shortage::none;
    }

    os::Fd cpu_;
    os::Fd events_;
};

// Version 1's notice that a cgroup has run out of memory.
class OomAlarm {
public:
    explicit OomAlarm(const std::filesystem::path& cgroup) {
        const os::Fd control = os::open(cgroup / "memory.oom_control", O_RDONLY);
        os::write_setting(AT_FDCWD, cgroup / "cgroup.event_control",
                          fmt::format("{} {}", bell_.fd(), control.get()));
    }

    [[nodiscard]] bool has_rung() const {
        std::array<pollfd, 1> fds{{{bell_.fd(), POLLIN, 0}}};
        os::poll(fds, Duration{});
        return fds[0].revents != 0;
    }

private:
    os::Doorbell bell_;
};

class Cgroup1Meter final : Hierarchies, public CgroupMeter {
public:
    explicit Cgroup1Meter(Hierarchies hierarchies)
        : Hierarchies(std::move(hierarchies)), CgroupMeter(memory, pids, "memory.usage_in_bytes", "rss"),
          tasks_{memory.open("tasks", O_WRONLY), pids.open("tasks", O_WRONLY),
                 cpuacct.open("tasks", O_WRONLY)},
          cpu_(cpuacct.open("cpuacct.usage")), events_(memory.open("memory.oom_control")),
          own_alarm_(memory.path()), outer_alarm_(memory.path().parent_path()) {
        memory.set("memory.swappiness", "0");
    }

    [[nodiscard]] std::vector<int> entrances() const override {
        return {tasks_[0].get(), tasks_[1].get(), tasks_[2].get()};
    }

private:
    void limit_memory(std::optional<Bytes> limit) override {
        // The limit with swap may never be below the one without.
        constexpr const char* with_swap = "memory.memsw.limit_in_bytes";
        const bool has_swap = memory.has(with_swap);
        const std::string value = limit ? std::to_string(limit->count) : "-1";
        if (has_swap) {
            memory.set(with_swap, "-1");
        }
        memory.set("memory.limit_in_bytes", value);
        if (has_swap) {
            memory.set(with_swap, value);
        }
    }
    [[nodiscard]] Duration cpu() const override { return Duration(read_number(cpu_)); }
    [[nodiscard]] Shortage out_of_memory() const override {
        if (os::table_value(read_table(events_), "oom_kill") == 0) {
            return Shortage::none;
        }
        // A cgroup's alarm rings when it, or one above it, is at its limit. None does if the whole host is.
        const bool was_at_own_limit = own_alarm_.has_rung() && !outer_alarm_.has_rung();
        return was_at_own_limit ? Shortage::in_box : Shortage::on_host;
    }

    std::array<os::Fd, 3> tasks_;
    os::Fd cpu_;
    os::Fd events_;
    OomAlarm own_alarm_;
    OomAlarm outer_alarm_;
};

} // namespace

std::unique_ptr<Meter> make_cgroup2_meter(const std::filesystem::path& parent) {
    return std::make_unique<Cgroup2Meter>(parent);
}

std::unique_ptr<Meter> make_cgroup1_meter(const std::filesystem::path& memory,
                                          const std::filesystem::path& pids,
                                          const std::filesystem::path& cpuacct) {
    return std::make_unique<Cgroup1Meter>(Hierarchies{Cgroup(memory), Cgroup(pids), Cgroup(cpuacct)});
}

void vacate_cgroup(const os::Fd& cgroup) {
    for (int round = 0; round < 200; ++round) {
        const std::string members = os::try_read("cgroup.procs", cgroup.get()).value_or("");
        if (members.empty()) {
            return;
        }
        for (const std::string_view member : os::split(members, '\n')) {
            // 0 stands for a process in another PID namespace.
            if (const auto pid = static_cast<pid_t>(os::leading_number(member)); pid > 0) {
                ::kill(pid, SIGKILL);
            }
        }
        os::poll({}, std::chrono::milliseconds(5));
    }
}

} // namespace usbox

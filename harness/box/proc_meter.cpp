#include "harness/box/proc_meter.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"
#include "harness/os/split.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox {
namespace {

Holdings memory_of(const std::string& table, std::string_view private_key, std::string_view shared_key) {
    return {.private_memory = kibibytes(os::table_value(table, private_key)),
            .shared_memory = kibibytes(os::table_value(table, shared_key))};
}

// A process whose first thread has exited shows its memory only under the others.
std::string memory_table(pid_t pid, const char* file, std::string_view key) {
    std::string table = os::try_read(os::proc_path(pid, file)).value_or("");
    if (table.find(key) == std::string::npos) {
        if (const auto threads = os::list_directory(os::proc_path(pid, "task")); threads.size() > 1) {
            table = os::try_read(os::proc_path(pid, "task/" + threads.back() + "/" + file)).value_or("");
        }
    }
    return table;
}

Holdings resident_memory(pid_t pid) {
    return memory_of(memory_table(pid, "status", "RssAnon:"), "RssAnon:", "RssShmem:");
}

// Counts a page that several processes share once. It takes a walk of the page tables, and the
// kernel refuses that for a process that has made itself private.
Holdings proportional_memory(pid_t pid) {
    const std::string table = memory_table(pid, "smaps_rollup", "Pss_Anon:");
    return table.find("Pss_Anon:") != std::string::npos ? memory_of(table, "Pss_Anon:", "Pss_Shmem:")
                                                        : resident_memory(pid);
}

// The kernel calls a mapped file on any tmpfs shared memory. This leaves out the files that are only read.
Bytes own_shared_memory(pid_t pid) {
    const std::string table = memory_table(pid, "smaps", "Pss:");
    if (table.empty()) {
        return resident_memory(pid).shared_memory;
    }
    // A mapping starts with "RANGE MODE ... PATH", and its figures follow. Memory with no file shows as
    // deleted.
    Bytes size;
    bool is_own = false;
    for (const std::string_view line : os::split(table, '\n')) {
        if (std::string_view rest = line; !os::take_field(rest, ' ').ends_with(':')) {
            const std::string_view mode = os::take_field(rest, ' ');
            is_own = line.ends_with(" (deleted)") || (mode.ends_with('s') && mode[1] == 'w');
        } else if (is_own) {
            size = size + kibibytes(os::table_value(line, "Pss:"));
        }
    }
    return size;
}

// Between vfork and exec, a child shows all of its waiting parent's memory as its own. kcmp
// knows for sure, where it is allowed.
bool borrows_memory(const os::Child& child, const os::ProcessStatus& status) {
    if (!status.forked_without_exec) {
        return false;
    }
    const auto parent = os::process_status(child.parent_thread);
    return parent && parent->state == 'D' && parent->virtual_bytes == status.virtual_bytes &&
           ::syscall(SYS_kcmp, child.pid, child.parent_thread, KCMP_VM, 0, 0) <= 0;
}

Bytes total(const Holdings& holdings) {
    return holdings.private_memory + holdings.shared_memory;
}

class ProcMeter final : public Meter {
public:
    explicit ProcMeter(std::optional<uid_t> uid)
        : uid_(uid), memory_device_(os::status_of(os::make_memory_file("probe").get()).st_dev) {}

    [[nodiscard]] std::vector<int> entrances() const override { return {}; }

    void begin(const Limits& limits, pid_t helper) override {
        limits_ = limits;
        helper_ = helper;
        cpu_ = {};
        cpu_seen_.clear();
        reaped_before_ = reaped_by_helper();
    }

    Holdings holdings() override {
        Holdings held = survey(false);
        // Shares shift while processes come and go, so one pass can count a page several times.
        for (int pass = 0; pass < 2 && limits_.memory && total(held) > *limits_.memory; ++pass) {
            held = std::ranges::min(held, survey(true), {}, total);
        }
        held.shared_memory = std::max(held.shared_memory, unnamed_files(helper_, memory_device_, uid_));
        return held;
    }

    Totals totals() override { return {.cpu = cpu_}; }

private:
    [[nodiscard]] Duration reaped_by_helper() const {
        return os::process_status(helper_).value_or(os::ProcessStatus{}).reaped_cpu;
    }

    // Leaving out mapped files takes a walk of every page table.
    Holdings survey(bool without_files) {
        Holdings held;
        std::vector<pid_t> owners;
        // Parents are read first, so a child reaped meanwhile is missed once, never counted twice. The
        // helper's figure is rounded to clock ticks at both ends, for user and system time apart.
        Duration cpu = std::max(reaped_by_helper() - reaped_before_ - 2 * tick, Duration{});
        for (const os::Child& child : os::descendants_of(helper_)) {
            if (const auto status = os::process_status(child.pid)) {
                Duration& own = cpu_seen_[{child.pid, status->start_ticks}];
                own = std::max(own, os::process_cpu(child.pid));
                cpu += own + status->reaped_cpu;
                held.tasks.count += status->threads;
                if (!borrows_memory(child, *status)) {
                    owners.push_back(child.pid);
                }
            }
        }
        // A child whose parent ignores SIGCHLD is added to nobody's account, so it is remembered here.
        Duration ever_seen{};
        for (const auto& [process, own] : cpu_seen_) {
            ever_seen += own;
        }
        cpu_ = std::max({cpu_, cpu, ever_seen});

        if (!limits_.processes || held.tasks <= *limits_.processes) {
            const os::FileIdentity identity(uid_);
            for (const pid_t pid : owners) {
                const Holdings memory = owners.size() == 1 ? resident_memory(pid) : proportional_memory(pid);
                held.private_memory = held.private_memory + memory.private_memory;
                held.shared_memory = held.shared_memory +
                                     (without_files ? std::min(memory.shared_memory, own_shared_memory(pid))
                                                    : memory.shared_memory);
            }
        }
        return held;
    }

    static constexpr std::chrono::milliseconds tick{10};

    std::optional<uid_t> uid_;
    dev_t memory_device_;
    Limits limits_;
    pid_t helper_ = 0;
    Duration reaped_before_{};
    Duration cpu_{};
    std::map<std::pair<pid_t, std::uint64_t>, Duration> cpu_seen_;
};

} // namespace

std::unique_ptr<Meter> make_proc_meter(std::optional<uid_t> uid) {
    return std::make_unique<ProcMeter>(uid);
}

Bytes unnamed_files(pid_t helper, dev_t device, std::optional<uid_t> uid) {
    const std::vector<os::Child> tree = os::descendants_of(helper);
    const os::FileIdentity identity(uid);
    Bytes size;
    std::set<ino_t> counted;
    for (const os::Child& child : tree) {
        const os::Fd table = os::try_open(AT_FDCWD, os::proc_path(child.pid, "fd"), O_RDONLY | O_DIRECTORY);
        for (const std::string& fd : table ? os::list_directory(table) : std::vector<std::string>{}) {
            struct stat file{};
            if (::fstatat(table.get(), fd.c_str(), &file, 0) == 0 && file.st_dev == device &&
                file.st_nlink == 0 && counted.insert(file.st_ino).second) {
                size.count += static_cast<std::uint64_t>(file.st_blocks) * S_BLKSIZE;
            }
        }
    }
    return size;
}

} // namespace usbox

#pragma once

#include "harness/box/cgroups.hpp"
#include "harness/box/host_shortages.hpp"
#include "harness/box/keeper_process.hpp"
#include "harness/box/meter.hpp"
#include "harness/box/scratch.hpp"
#include "harness/box/uid_lease.hpp"
#include "harness/box/view.hpp"
#include "harness/os/lease.hpp"
#include "harness/os/mapping.hpp"

#include <memory>
#include <stdexcept>

namespace usbox {

// The box is of no further use, through no fault of a program's.
class BoxFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Outcome;
struct WarmStart;
class Templates;

struct Command {
    std::string program; // A path as the box sees it.
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
    Network network = Network::none;
    bool has_terminal = false; // Its three streams are one, which it may open again by their names.
    std::shared_ptr<const WarmStart> warm; // Null unless it may be forked from a template.
};

// The state of a run at one moment, beyond what it was given.
struct Sample {
    Totals totals;
    Bytes memory;
    Tasks tasks;
    std::optional<Bytes> disk; // Empty if its folders are nested too deeply to measure.
};

// Whether `landlock` isolation gives programs a /tmp and a /dev/shm, at some cost to each use of any path.
enum class Redirection : std::uint8_t { off, on };

struct BoxRecipe {
    Modes modes;
    bool own_uid = false;
    Redirection redirection = Redirection::off;
    std::filesystem::path helper;
    std::filesystem::path parent_folder;
    ShortageFiles shortage_files;
};

// A warm sandbox, in which programs run one at a time. For use by one thread at a time.
class Box {
public:
    // Without `cgroups` it samples /proc.
    Box(const BoxRecipe& recipe, const Cgroups* cgroups);
    Box(const Box&) = delete;
    Box& operator=(const Box&) = delete;
    ~Box();

    // Leaves nothing of earlier runs, and only `files` in the working folder. The runs that follow
    // share that folder. `limits` is the most that any of them is allowed.
    void prepare(const std::shared_ptr<const View>& view, std::span<const Placement> files,
                 const Limits& limits);

    // `streams` are stdin, stdout and stderr. `input` is the size of stdin, if it is a file in memory.
    void start(const Command& command, const Limits& limits, const std::array<int, 3>& streams, Bytes input);
    // Empty until the program's exec.
    [[nodiscard]] std::optional<Clock::time_point> started_at() const;
    Sample sample();
    // The parent of every process of the run.
    [[nodiscard]] pid_t helper() const;
    void signal(int number) const;
    // Readable when `finish` would not block.
    [[nodiscard]] int end_fd() const;
    protocol::Ended finish();
    // For after `finish`, when there is no memory or process left to sample.
    Sample final_sample();
    // What the host has been short of since the box was made, or this was last asked.
    Totals host_shortages();

    // What the last run was spared by being forked from a template. Empty if it started cold.
    [[nodiscard]] std::optional<protocol::HeadStart> head_start() const;
    // Whether the last run started warm, and a cold start might have come to another end than `outcome`.
    [[nodiscard]] bool needs_cold_run(const Outcome& outcome) const;

    // Whether a run has used a redirected /tmp or /dev/shm since the box was prepared.
    [[nodiscard]] bool has_used_tmp() const { return board().has_used_tmp; }
    // The last that any run has met since the box was prepared.
    [[nodiscard]] protocol::Refusal refusal() const { return refusal_; }
    // Valid after `prepare`.
    [[nodiscard]] const View& view() const { return *view_; }

    // The most that files can add to a process's resident size by being mapped.
    [[nodiscard]] Bytes inputs() const { return placed_ + input_; }
    // Empty if programs keep the harness's own.
    [[nodiscard]] std::optional<uid_t> uid() const { return uid_ ? std::optional(uid_->uid) : std::nullopt; }
    [[nodiscard]] bool reusable() const { return reusable_; }
    [[nodiscard]] const Modes& modes() const { return modes_; }
    [[nodiscard]] const protocol::ScratchPaths& paths() const { return paths_; }
    // Valid after `prepare`.
    [[nodiscard]] const Scratch& scratch() const { return scratch_.value(); }

private:
    void furnish(const View& view, bool only_adds);
    void start_wanted_template();
    // To the parent of the run's processes.
    [[nodiscard]] const protocol::Channel& channel() const;
    template <typename Answer>
    std::pair<Answer, std::vector<os::Fd>> receive();
    [[nodiscard]] protocol::Board& board() const { return *static_cast<protocol::Board*>(board_.data()); }
    [[nodiscard]] bool has_tmpfs() const { return modes_.isolation == Isolation::namespaces; }
    [[nodiscard]] std::optional<Bytes> disk_used() const;

    // Destroyed from the bottom: the processes end before their cgroup, folder and uid are given up.
    Modes modes_;
    std::optional<UidLease> uid_;
    os::LeasedDirectory folder_;
    protocol::ScratchPaths paths_;
    std::unique_ptr<Meter> meter_;
    os::Mapping board_;
    KeeperProcess keeper_;
    std::optional<Scratch> scratch_;
    HostShortages host_shortages_;
    std::unique_ptr<Templates> templates_; // Null until a command asks for a warm start.

    std::shared_ptr<const View> view_;
    std::optional<Bytes> capacity_;
    Bytes placed_;
    Bytes input_;
    Tasks other_tasks_;
    protocol::Refusal refusal_ = protocol::Refusal::none;
    bool has_run_ = false; // Since it was last prepared.
    bool reusable_ = true; // False while a request is unanswered, and for good once one has failed.
};

} // namespace usbox

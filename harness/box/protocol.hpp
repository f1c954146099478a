#pragma once

// A box is three kinds of process:
//
//   harness         Its worker thread owns the Box, and supervises each run from outside.
//    `- keeper      usbox-box. Makes the namespaces, then only watches. When the harness hangs up or
//        |          the helper dies, it kills all that is left and exits.
//        `- helper  PID 1 of the namespaces, or else a subreaper. Lives in the box's cgroup with the
//            |      seccomp filter loaded, so a program inherits both at no cost.
//            `- program, and whatever it starts
//
// Keeper and helper share one end of a socket, so end-of-file at the harness means that every process
// of the box is gone. The program gets three descriptors and none of this. The conversation:
//
//   Setup, Enter             Read by the keeper. No answer unless one fails.
//   Furnish  ->  Furnished   Again whenever the view changes, or the scratch folders cannot be restored.
//   Start    ->  Ended       With any number of Signal messages between them.
//
// Failed may replace any answer, and is the box's last word.
//
// Beside the helper, the keeper may have templates: interpreters that have started, and fork a program for
// each run. Each is PID 1 of a PID namespace of its own, and has two sockets to the harness:
//
//   StartTemplate            To the helper, which passes it on to the keeper.
//   TemplateStarted          From the keeper, at the door. When the harness shuts the door, the keeper
//                            ends the template, and then hangs up.
//   TemplateReady            From the template, on its channel.
//   Start    ->  Ended       An empty Start on the channel has the template fork. The real one goes to the
//                            door, where only the fork reads it. Signal and Ended use the channel.

#include "harness/model/modes.hpp"
#include "harness/model/units.hpp"

#include <array>
#include <atomic>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include <sys/resource.h>
#include <sys/types.h>

namespace usbox::protocol {

inline constexpr int channel_fd = 3;

// What `landlock` isolation refused a program, and `namespaces` would have allowed.
enum class Refusal : std::uint8_t {
    none,
    shared_folder, // What cannot be redirected from /tmp or /dev/shm.
    socket,
    system_v,
    message_queue,
    inotify,
    interruption, // A signal came while a call waited for the keeper.
};

// Shared memory for facts that the harness needs only during a long run: a message would wake it in vain.
struct Board {
    std::atomic<pid_t> helper;                 // As the harness numbers it.
    std::atomic<Clock::time_point> started_at; // The epoch until the program's exec.
    // These are written by the keeper.
    std::atomic<bool> has_used_tmp; // Or /dev/shm, in a box that redirects them.
    std::atomic<Refusal> refusal;
    std::atomic<bool> has_missed_a_call;
};

// Descriptors: the Board, and the uid's lock if there is a uid.
struct Setup {
    Isolation isolation{};
    Accounting accounting{};
    std::optional<uid_t> uid; // Empty if programs keep the harness's own.
    std::string folder;       // An empty folder on the host, for this box alone.
    bool redirects = false;   // See helper/redirector.hpp.

    static auto fields(auto& self) {
        return std::tie(self.isolation, self.accounting, self.uid, self.folder, self.redirects);
    }
};

// Apart from Setup, so that the harness makes the cgroups while the keeper makes the namespaces.
// Descriptors: those of Meter::entrances.
struct Enter {};

// One thing of the host's that a program may read. No link leads to `path`.
struct Grant {
    enum class Kind : std::uint8_t {
        tree,    // A file, or a folder with all beneath it, taken from `source`.
        listing, // The names in a folder, some of whose files are hidden.
        link,    // A symbolic link to `source`.
    };
    Kind kind{};
    std::string path;
    std::string source;

    static auto fields(auto& self) { return std::tie(self.kind, self.path, self.source); }
};

// The helper passes it on to a keeper that redirects.
struct Furnish {
    std::vector<Grant> grants;
    std::optional<Bytes> capacity; // Of the scratch folders together.
    bool only_adds = false; // The last had no grants and the same capacity, and its folders are as new.

    static auto fields(auto& self) { return std::tie(self.grants, self.capacity, self.only_adds); }
};

// Descriptors: the scratch folders, the working folder first.
struct Furnished {};

struct Rlimit {
    int resource = 0;
    rlimit value{};
};

// Descriptors: stdin, stdout and stderr.
struct Start {
    // Empty for a rehearsal: every step but exec, then an exit code made of `Rehearsal` bits.
    std::string program;
    std::vector<std::string> arguments;
    std::vector<std::string> environment;
    std::vector<Rlimit> rlimits;
    Network network{};
    bool has_terminal = false;

    static auto fields(auto& self) {
        return std::tie(self.program, self.arguments, self.environment, self.rlimits, self.network,
                        self.has_terminal);
    }
};

// What a rehearsal managed to do.
struct Rehearsal {
    static constexpr int read_host = 1;
    static constexpr int forked = 2;
    static constexpr int stayed_root = 4;
    static constexpr int unfiltered = 8;
    static constexpr int had_network = 16;
    static constexpr int had_fixed_addresses = 32;
};

// For every process of the run.
struct Signal {
    int number = 0;
};

// Sent once every process of the run has been reaped.
struct Ended {
    int exec_error = 0; // If not 0, the program never began, and the rest means nothing.
    int wait_status = 0;
    Clock::time_point started_at;
    Clock::time_point ended_at; // Of the first process.
    Duration user_time{};
    Duration system_time{};
    Bytes peak_resident; // Of the largest process.
    Bytes faulted_in;    // A page for each fault: no less than all the memory that was not a file's.
    Tasks survivors;     // That outlived the first process.
    Refusal refusal = Refusal::none;
    bool reusable = true;
};

struct Failed {
    std::string reason;

    static auto fields(auto& self) { return std::tie(self.reason); }
};

// From the helper to the keeper. Descriptor: where the seccomp filter refers system calls.
struct Listener {};

// Descriptors: stdin, stdout and stderr of the kinds that its runs will have, the channel and the door.
struct StartTemplate {
    Start start;

    static auto fields(auto& self) { return std::tie(self.start); }
};

struct TemplateStarted {
    pid_t pid = 0; // As the harness numbers it.
};

// What starting has cost a template, and a run that is forked from it is spared.
struct HeadStart {
    Duration cpu{};
    Bytes resident;
    Bytes private_memory; // Of `resident`, what is no file's.
    Tasks threads;
};

struct TemplateReady {
    HeadStart head_start;
};

using Message = std::variant<Setup, Enter, Furnish, Furnished, Start, Signal, Ended, Failed, Listener,
                             StartTemplate, TemplateStarted, TemplateReady>;

// Where a program finds its writable folders.
struct ScratchPaths {
    std::string work;
    std::string temporary;
};
inline ScratchPaths scratch_paths(Isolation isolation, const std::string& folder) {
    if (isolation == Isolation::namespaces) {
        return {.work = "/box", .temporary = "/tmp"};
    }
    return {.work = folder + "/box", .temporary = folder + "/tmp"};
}

// The user and the group of every program.
inline constexpr std::string_view account_name = "box";

// The devices that programs may read and write.
inline constexpr std::array devices{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"};

// What a file or folder counts for at least, which bounds their number.
inline constexpr Bytes entry_size = kibibytes(4);

} // namespace usbox::protocol

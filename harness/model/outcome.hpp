#pragma once

// What became of one supervised run, before anything is compared.

#include "harness/model/limits.hpp"

#include <string>
#include <variant>

namespace usbox {

struct Exited {
    int code = 0;
    bool operator==(const Exited&) const = default;
};
struct Signalled {
    int signal = 0;
    bool operator==(const Signalled&) const = default;
};
// How the program's first process died, whoever caused it.
using Exit = std::variant<Exited, Signalled>;

using Amount = std::variant<Duration, Bytes, Tasks>;

// A limit that was crossed, and by how much.
struct Violation {
    Limit limit{};
    Amount allowed;
    Amount used;
};
// The user stopped the harness.
struct Interrupted {};
// The sandbox or the host failed, so the run says nothing about the program.
struct Fault {
    enum class Kind : std::uint8_t {
        lasting,
        passing,    // Another box might not fail.
        shortage,   // The host ran out of memory or processes, perhaps through another run.
        starvation, // Other work kept the program from the CPUs for too long.
        pause,      // It ran out of time while the harness was stopped or frozen.
        exec,       // All was ready, but the program's file could not be run.
    };

    std::string reason;
    Kind kind = Kind::lasting;
};
// Why the supervisor ended or disqualified a run.
using Cause = std::variant<Violation, Interrupted, Fault>;

struct Usage {
    Duration wall{};
    Duration cpu{};
    Bytes memory;
    Duration delay{}; // Of `wall`, what other work cost it. Known only if it came near a time limit.
};

// What a run was waiting for when its wall deadline passed.
enum class Idling : std::uint8_t { unknown, sleeping, reading };

struct Outcome {
    std::optional<Cause> cause; // Empty if the program ended by itself within its limits.
    std::optional<Exit> exit;   // Empty only beside a cause.
    Usage usage;
    bool was_killed = false; // By the sandbox.
    Idling idling = Idling::unknown;
    // At its wall deadline, the time that may hide a delay: the CPU time of threads that had ended, whose
    // waits for a CPU are not known, and those waits of the living that `usage.delay` leaves out.
    std::optional<Duration> unseen;

    template <typename Kind>
    [[nodiscard]] const Kind* caused_by() const {
        return cause ? std::get_if<Kind>(&*cause) : nullptr;
    }
};

// "SIGSEGV", or "signal 40" for one without a name.
std::string signal_name(int signal);
// Takes "SIGSEGV", "segv" or "11".
std::optional<int> parse_signal(std::string_view text);

std::string to_string(const Amount& amount);
// "exit code 3", "SIGSEGV"
std::string to_string(const Exit& exit);
// "went past the cpu limit of 1.000 s (used 1.003 s)"
std::string to_string(const Cause& cause);

} // namespace usbox

#pragma once

// The seam between judging and the sandbox. All that judging does to a program goes through an Executor, so a
// test can stand in for the sandbox.

#include "harness/launch/worker.hpp"
#include "harness/os/file.hpp"

#include <functional>

namespace usbox {

// The tested program and its checker or interactor never share a working folder.
enum class Side : std::uint8_t { program, judge };

// One program to start, before it has been looked for in the sandbox.
struct Invocation {
    const Stage& stage;
    const CommandLine& line;
    std::span<const Template> arguments;
    std::vector<const Environment*> environments; // A later one wins.
    const Bindings& bindings;
    std::span<const Placement> files; // That its working folder was given.
    Limits limits;
    Network network = Network::none;
    bool is_sanitized = false;
};

// An invocation, with where its outcome and its log are to go.
struct Participant {
    const Invocation& invocation;
    Execution& execution;
    EventLog& log;
};

// The sandbox was ready, but the kernel would not run the tested program's file.
class CannotStart : public std::runtime_error {
public:
    enum class Place : std::uint8_t { working_folder, above_working_folder, host };

    CannotStart(const std::string& reason, Place place) : std::runtime_error(reason), place_(place) {}
    // Where the file was to be.
    [[nodiscard]] Place place() const { return place_; }

private:
    Place place_;
};

// What a run left under some name.
struct WrittenFile {
    enum class State : std::uint8_t { regular, missing, other };

    State state = State::missing;
    os::Contents contents;
};

// For one thread. A std::runtime_error from it is a harness error, and an Interruption may pass through it.
class Executor {
public:
    Executor() = default;
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    virtual ~Executor() = default;

    // Calls `work` with only `files` in the program's working folder, and again if the sandbox may be why it
    // failed. `limits` are the most that any run in it is allowed. All else is for within `work`.
    virtual void in_fresh_folder(const Stage& stage, std::span<const Placement> files, const Limits& limits,
                                 const std::function<void()>& work) = 0;
    // From now on, output is recorded and not judged, so no failure would show that a program lacked
    // something.
    virtual void begin_recording() {}
    // Leaves only `files` in the judge's working folder.
    virtual void prepare_judge(const Stage& stage, std::span<const Placement> files,
                               const Limits& limits) = 0;

    // Adds the slots that follow from the sandbox and the limits.
    virtual void bind(Side side, Bindings& bindings, const Limits& limits) const = 0;
    // The program's working folder, as the program sees it.
    [[nodiscard]] virtual std::string working_path() const = 0;
    // Where an Execution keeps a long stream.
    [[nodiscard]] virtual const std::filesystem::path& spool_folder() const = 0;

    // Throws CannotStart for the program's side.
    virtual void run(Side side, const Participant& participant, std::string_view input) = 0;
    // The same for the program, with a terminal as its three streams. What that shows is the execution's
    // output.
    virtual void run_on_terminal(const Participant& program, const TerminalUse& use) = 0;
    // Joins each one's stdout to the other's stdin. If the interactor ends first, and not in a way that
    // `goes_on` accepts, the program is ended. Returns whether the interactor ended without knowing of the
    // program's end.
    virtual bool converse(const Participant& program, const Participant& interactor,
                          const std::function<bool(const Exit&)>& goes_on) = 0;

    // To be called once a test's runs have ended, and before anything is kept of them. `has_failed` includes
    // a failure that the test expects. It leaves `work` if this attempt does not count.
    virtual void review(bool /*has_failed*/) {}
    // For a test that has failed, with the `errors` that it printed. Throws if the sandbox may be why.
    virtual void raise_refusals(std::string_view /*errors*/) const {}

    // Neither follows a link.
    [[nodiscard]] virtual WrittenFile read_file(Side side, const std::string& name) const = 0;
    [[nodiscard]] virtual std::vector<std::string> list_folder(Side side, const std::string& name) const = 0;
    // Takes away the reports that the program's sanitizers wrote, and returns the first.
    virtual std::optional<std::string> take_sanitizer_report() = 0;
};

} // namespace usbox

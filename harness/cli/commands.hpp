#pragma once

// What each command is asked to do, and the function that does it.

#include "harness/box/host.hpp"
#include "harness/cli/exit_code.hpp"
#include "harness/store/shard.hpp"

#include <variant>

namespace usbox {

// A command line that cannot be carried out.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// What every command that runs a suite takes.
struct SuiteOptions {
    ModeChoice modes;
    std::optional<unsigned> workers;
    std::optional<std::string> out;
    std::optional<std::string> junit;
    std::vector<std::string> filters;
    std::map<std::string, std::string> variables;
    bool list = false;
    bool logs = false;
    bool reuse = false;
    std::optional<ShardNumber> shard;
    std::optional<std::string> replay;
    bool keep = false;
    std::string program; // As this harness was called.
};

struct RunCommand : SuiteOptions {
    std::vector<std::string> suites;
    bool fail_fast = false;
    bool update_expected = false;
    unsigned repeat = 1;
    std::optional<std::string> baseline;
    std::optional<double> cpu_growth; // As fractions.
    std::optional<double> memory_growth;
};

struct GradeCommand : SuiteOptions {
    std::string suite;
    std::vector<std::string> downloads;
    std::optional<std::string> only;
    bool single = false;
    bool trust_suite = false;
    std::optional<std::string> roster;
    std::optional<std::string> overrides;
    std::optional<std::string> gradebook;
    std::optional<std::string> gradebook_column;
    bool gradebook_scale = false;
    std::optional<std::string> gradescope;
};

struct VerifyCommand : SuiteOptions {
    std::vector<std::string> packages;
};

struct MergeCommand {
    std::vector<std::string> folders;
    std::string out;
    std::optional<std::string> junit;
};

struct PackCommand {
    std::string suite;
    std::optional<std::string> setup;
    std::string out = "autograder.zip";
};

struct SandboxCommand {
    ModeChoice modes;
    Limits limits;
    std::vector<std::string> words;
    std::vector<std::string> mounts;
    std::vector<std::string> files;
    std::map<std::string, std::string> environment;
    Network network = Network::none;
};

struct DoctorCommand {
    bool json = false;
};

struct InitCommand {
    std::string folder = ".";
    std::string program;
};

ExitCode perform(const RunCommand& command);
ExitCode perform(const GradeCommand& command);
ExitCode perform(const VerifyCommand& command);
ExitCode perform(const MergeCommand& command);
ExitCode perform(const PackCommand& command);
ExitCode perform(const SandboxCommand& command);
ExitCode perform(const DoctorCommand& command);
ExitCode perform(const InitCommand& command);

// An ExitCode stands for a request that is already answered, such as --help. Throws UsageError.
using Request = std::variant<ExitCode, RunCommand, GradeCommand, VerifyCommand, MergeCommand, PackCommand,
                             SandboxCommand, DoctorCommand, InitCommand>;
Request parse_arguments(const std::string& program, std::vector<std::string> arguments);

} // namespace usbox

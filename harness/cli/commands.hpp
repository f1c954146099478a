#pragma once

// Each command's request, and the function that carries it out and gives the exit code.

#include "harness/cli/exit_code.hpp"
#include "harness/workflow/requests.hpp"
#include "harness/workflow/single_program.hpp"

#include <variant>

namespace usbox {

struct PackRequest {
    std::string suite;
    std::optional<std::string> setup;
    std::optional<std::string> out;
    bool for_students = false;
    std::vector<std::string> shared;
    std::string timeout = "10m"; // Gradescope's default.
};

struct DoctorRequest {
    bool json = false;
};

struct InitRequest {
    std::string folder = ".";
    std::string language = "shell";
    std::string program; // As this harness was called.
};

ExitCode perform(const RunRequest& request);
ExitCode perform(const GradeRequest& request);
ExitCode perform(const VerifyRequest& request);
ExitCode perform(const MergeRequest& request);
ExitCode perform(const PackRequest& request);
ExitCode perform(const SandboxRequest& request);
ExitCode perform(const DoctorRequest& request);
ExitCode perform(const InitRequest& request);

// An ExitCode stands for a request that is already answered, such as --help. Throws UsageError.
using Request = std::variant<ExitCode, RunRequest, GradeRequest, VerifyRequest, MergeRequest, PackRequest,
                             SandboxRequest, DoctorRequest, InitRequest>;
Request parse_arguments(const std::string& program, std::vector<std::string> arguments);

} // namespace usbox

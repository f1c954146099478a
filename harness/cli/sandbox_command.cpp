#include "harness/cli/commands.hpp"
#include "harness/cli/interrupts.hpp"
#include "harness/model/overloaded.hpp"
#include "harness/model/verdict.hpp"
#include "harness/os/error.hpp"
#include "harness/runner/worker.hpp"
#include "harness/supervisor/relay.hpp"

#include <algorithm>
#include <future>

#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

fs::path existing(const fs::path& path, int access, std::string_view use) {
    if (::access(path.c_str(), access) == -1) {
        throw UsageError(fmt::format("cannot {} {}: {}", use, path.native(), os::error_text(errno)));
    }
    return fs::is_directory(path) ? fs::canonical(path)
                                  : fs::canonical(fs::absolute(path).parent_path()) / path.filename();
}

std::pair<std::string, ExitCode> verdict_of(const Outcome& outcome) {
    if (!outcome.cause) {
        const Exit& exit = outcome.exit.value();
        const Verdict verdict = exit == Exit(Exited{0}) ? Verdict::ok : Verdict::runtime_error;
        return {fmt::format("{}: ended with {}, within the limits", name_of(verdict), to_string(exit)),
                ExitCode::success};
    }
    const auto because = [&](Verdict verdict) {
        return fmt::format("{}: {}", name_of(verdict), to_string(*outcome.cause));
    };
    return match(
        *outcome.cause,
        [&](const Violation& violation) {
            return std::pair(because(verdict_for(violation.limit)), ExitCode::failure);
        },
        [&](const Fault&) { return std::pair(because(Verdict::harness_error), ExitCode::not_judged); },
        [](Interrupted) { return std::pair(std::string("none: interrupted"), ExitCode::interrupted); });
}

} // namespace

ExitCode perform(const SandboxCommand& command) {
    std::vector<std::string> words = command.words;
    StageRequest request;
    if (words.front().find('/') != std::string::npos) {
        words.front() = request.binaries.emplace_back(existing(words.front(), X_OK, "run"));
    }
    for (const std::string& mount : command.mounts) {
        request.mounts.push_back(existing(mount, F_OK, "mount"));
    }
    std::vector<Placement> files;
    for (const fs::path file : command.files) {
        files =
            overlay(std::move(files), {{.name = file.filename(), .source = existing(file, R_OK, "read")}});
    }
    if (!std::ranges::all_of(request.binaries,
                             [](const fs::path& file) { return fs::is_regular_file(file); }) ||
        !std::ranges::all_of(files, [](const Placement& file) { return fs::is_regular_file(file.source); })) {
        throw UsageError("PROGRAM and --file must name regular files");
    }

    const Interrupts interrupts;
    // Most of setting up a host is waiting for its first box.
    auto pending = std::async(std::launch::async, [&] { return std::make_unique<Host>(command.modes); });
    ViewBuilder views;
    OutputRelay output(STDOUT_FILENO);
    OutputRelay errors(STDERR_FILENO);
    const InputRelay input(STDIN_FILENO);
    const std::unique_ptr<Host> host = pending.get();
    const auto stage = Stages(*host, std::move(views)).get(request);
    const std::unique_ptr<Box> box = host->make_box();
    box->prepare(stage->view(), files, command.limits);
    Command program =
        stage->command(std::move(words), {command.environment.begin(), command.environment.end()},
                       box->paths().temporary, {}, files);
    program.network = command.network;

    EventLog log([&](std::string_view line) { errors.write_line(line); });
    const Outcome outcome =
        Supervisor(host->capacity().cores, interrupts.token())
            .run({*box, program, command.limits, output, errors, log}, input.program_end());
    const auto [verdict, code] = verdict_of(outcome);
    log.write_at(Clock::now(), Component::sandbox, "verdict: " + verdict);
    return code;
}

} // namespace usbox

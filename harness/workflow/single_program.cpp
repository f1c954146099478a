#include "harness/workflow/single_program.hpp"

#include "harness/launch/stage.hpp"
#include "harness/model/verdict.hpp"
#include "harness/os/error.hpp"
#include "harness/supervisor/relay.hpp"
#include "harness/supervisor/supervisor.hpp"
#include "harness/workflow/requests.hpp"
#include "harness/workflow/sandboxes.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// A file keeps its last name even if that is a link, since a program may act on the name that it is called
// by.
fs::path existing(const fs::path& path, int access, std::string_view use) {
    if (::access(path.c_str(), access) == -1) {
        throw UsageError(fmt::format("cannot {} {}: {}", use, path.native(), os::error_text(errno)));
    }
    if (fs::is_directory(path)) {
        return fs::canonical(path);
    }
    return fs::canonical(fs::absolute(path).parent_path()) / path.filename();
}

fs::path existing_file(const fs::path& path, int access, std::string_view use) {
    fs::path file = existing(path, access, use);
    if (!fs::is_regular_file(file)) {
        throw UsageError("PROGRAM and --file must name regular files");
    }
    return file;
}

std::string verdict_text(const Outcome& outcome) {
    if (outcome.caused_by<Interrupted>() != nullptr) {
        return "none: interrupted";
    }
    if (outcome.cause) {
        const auto* violation = outcome.caused_by<Violation>();
        const Verdict verdict = violation != nullptr ? verdict_for(violation->limit) : Verdict::harness_error;
        return fmt::format("{}: {}", name_of(verdict), to_string(*outcome.cause));
    }
    const Exit& exit = outcome.exit.value();
    const Verdict verdict = exit == Exit(Exited{0}) ? Verdict::ok : Verdict::runtime_error;
    return fmt::format("{}: ended with {}, within the limits", name_of(verdict), to_string(exit));
}

} // namespace

Outcome run_single_program(const SandboxRequest& request, const std::stop_token& interrupt) {
    std::vector<std::string> words = request.words;
    StageRequest shown;
    if (words.front().find('/') != std::string::npos) {
        words.front() = existing_file(words.front(), X_OK, "run");
        shown.binaries.emplace_back(words.front());
    }
    for (const std::string& mount : request.mounts) {
        shown.mounts.push_back(existing(mount, F_OK, "mount"));
    }
    std::vector<Placement> files;
    for (const fs::path file : request.files) {
        files = overlay(std::move(files),
                        {{.name = file.filename(), .source = existing_file(file, R_OK, "read")}});
    }

    Sandboxes sandboxes(request.modes);
    ViewBuilder views;
    OutputRelay output(STDOUT_FILENO);
    OutputRelay errors(STDERR_FILENO);
    const InputRelay input(STDIN_FILENO);
    Host& host = sandboxes.require();
    const auto stage = Stages(host, std::move(views)).get(shown);
    // Its input and output pass straight through, so it could not be run a second time.
    const std::unique_ptr<Box> box = host.make_box(Redirection::on);
    box->prepare(stage->view(), files, request.limits);
    Command command =
        stage->command(std::move(words), {request.environment.begin(), request.environment.end()},
                       box->paths().temporary, {}, files);
    command.network = request.network;

    EventLog log([&](std::string_view line) { errors.write_line(line); });
    Outcome outcome = Supervisor(host.capacity().cores, interrupt)
                          .run({*box, command, request.limits, output, errors, log}, input.program_end());
    log.write_at(Clock::now(), Component::sandbox, "verdict: " + verdict_text(outcome));
    return outcome;
}

} // namespace usbox

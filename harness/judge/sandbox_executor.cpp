#include "harness/judge/sandbox_executor.hpp"

#include "harness/build/sanitizer.hpp"
#include "harness/judge/coverage.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

CannotStart::Place place_of(const Command& command) {
    if (command.program.starts_with('/')) {
        return CannotStart::Place::host;
    }
    if (command.program.starts_with("../")) {
        return CannotStart::Place::above_working_folder;
    }
    return CannotStart::Place::working_folder;
}

} // namespace

void SandboxExecutor::in_fresh_folder(const Stage& stage, std::span<const Placement> files,
                                      const Limits& limits, const std::function<void()>& work) {
    const bool had_run_warm = has_run_warm_;
    program_.in_fresh_box(stage, files, limits, [&] {
        has_run_warm_ = had_run_warm;
        has_a_judge_ = false;
        work();
    });
    if (coverage_ != nullptr) {
        coverage_->collect(program_.box().scratch().temporary(), limits.disk);
    }
}

Command SandboxExecutor::command_for(const Invocation& invocation, const Worker& worker) const {
    Command command = worker.command(invocation.stage, invocation.line, invocation.arguments,
                                     invocation.environments, invocation.bindings, invocation.files);
    if (invocation.is_sanitized) {
        add_sanitizer_options(command.environment, invocation.limits, worker.box().paths().temporary);
    }
    command.network = invocation.network;
    if (startup_ == Startup::cold) {
        command.warm.reset();
    }
    return command;
}

void SandboxExecutor::note_start(const Worker& worker) {
    if (worker.box().head_start()) {
        has_run_warm_ = true;
    }
}

Command SandboxExecutor::command_of_program(const Invocation& invocation) const {
    Command command = command_for(invocation, program_);
    if (coverage_ != nullptr) {
        Coverage::direct_counts(command.environment, program_.box().paths().temporary);
    }
    return command;
}

void SandboxExecutor::prepare_judge(const Stage& stage, std::span<const Placement> files,
                                    const Limits& limits) {
    judge_.prepare(stage, files, limits);
    has_a_judge_ = true;
}

void SandboxExecutor::bind(Side side, Bindings& bindings, const Limits& limits) const {
    worker(side).bind(bindings, limits);
}

const std::filesystem::path& SandboxExecutor::spool_folder() const {
    return program_.host().folder();
}

void SandboxExecutor::run(Side side, const Participant& participant, std::string_view input) {
    Worker& own = side == Side::program ? program_ : judge_;
    const Command command = side == Side::program ? command_of_program(participant.invocation)
                                                  : command_for(participant.invocation, own);
    try {
        own.execute(command, participant.invocation.limits, input, participant.execution, participant.log);
        note_start(own);
    } catch (const ExecFailure& failure) {
        if (side == Side::judge) {
            throw std::runtime_error(fmt::format("the checker: {}", failure.what()));
        }
        throw CannotStart(failure.what(), place_of(command));
    }
}

void SandboxExecutor::run_on_terminal(const Participant& program, const TerminalUse& use) {
    Command command = command_of_program(program.invocation);
    command.has_terminal = true;
    const Job job = program_.job(command, program.invocation.limits, program.execution, program.log);
    program.execution.outcome = program_.supervisor().run_on_terminal(job, use);
    raise_faults_of_program(program.execution.outcome, command);
}

void SandboxExecutor::raise_faults_of_program(const Outcome& outcome, const Command& command) {
    try {
        program_.raise_faults(outcome);
    } catch (const ExecFailure& failure) {
        throw CannotStart(failure.what(), place_of(command));
    }
}

bool SandboxExecutor::converse(const Participant& program, const Participant& interactor,
                               const std::function<bool(const Exit&)>& goes_on) {
    const Command program_command = command_of_program(program.invocation);
    const Command interactor_command = command_for(interactor.invocation, judge_);
    const Exchange exchange = program_.supervisor().converse(
        program_.job(program_command, program.invocation.limits, program.execution, program.log),
        judge_.job(interactor_command, interactor.invocation.limits, interactor.execution, interactor.log),
        goes_on);

    interactor.execution.outcome = exchange.interactor;
    try {
        judge_.raise_faults(exchange.interactor);
    } catch (const ExecFailure& failure) {
        throw std::runtime_error(fmt::format("the interactor: {}", failure.what()));
    }

    Outcome& outcome = program.execution.outcome;
    outcome = exchange.program;
    // The user's interrupt has been raised above, so here the program was ended because the interactor had
    // decided.
    if (outcome.caused_by<Interrupted>() != nullptr) {
        outcome.cause.reset();
    }
    raise_faults_of_program(outcome, program_command);
    note_start(program_);
    note_start(judge_);
    return exchange.interactor_was_first;
}

void SandboxExecutor::raise_refusals(std::string_view errors) const {
    program_.raise_refusals(errors);
    if (has_a_judge_) {
        judge_.raise_refusals({});
    }
}

WrittenFile SandboxExecutor::read_file(Side side, const std::string& name) const {
    if (const os::Fd file = os::open_regular_beneath(working_folder(side), name)) {
        return {.state = WrittenFile::State::regular, .contents = os::Contents(file)};
    }
    const bool is_our_failure = errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == EIO;
    if (is_our_failure) {
        os::throw_errno("cannot read", name);
    }
    return {.state = errno == ENOENT ? WrittenFile::State::missing : WrittenFile::State::other};
}

std::vector<std::string> SandboxExecutor::list_folder(Side side, const std::string& name) const {
    return os::list_directory(
        os::open(working_folder(side).get(), name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
}

std::optional<std::string> SandboxExecutor::take_sanitizer_report() {
    return usbox::take_sanitizer_report(program_.box().scratch());
}

} // namespace usbox

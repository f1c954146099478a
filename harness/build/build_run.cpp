#include "harness/build/build_run.hpp"

#include "harness/build/own_failure.hpp"
#include "harness/launch/tree_copy.hpp"
#include "harness/os/directory.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::size_t log_size = std::size_t{16} << 10;
// The first error may lie among any number of warnings.
constexpr bool keeps_all = true;

// All but the files.
BuildOutcome outcome_of(Execution& execution, const Limits& limits) {
    const Outcome& ending = execution.outcome;
    BuildOutcome outcome{.log = execution.output.excerpt(log_size / 2) + execution.errors.excerpt(log_size),
                         .wall = ending.usage.wall};
    if (ending.cause) {
        outcome.failure = "the build " + to_string(*ending.cause);
    } else if (ending.exit != Exit(Exited{0})) {
        outcome.failure = "the build ended with " + to_string(ending.exit.value());
        outcome.printed = fmt::format("{}\n{}", execution.output.bytes(), execution.errors.bytes());
        outcome.is_repeatable = is_programs_own_failure(ending, limits, outcome.printed);
    } else {
        outcome.is_repeatable = true;
    }
    return outcome;
}

BuildOutcome execute(const BuildRun& run, const Command& command, const Limits& limits) {
    Execution execution(run.worker.host().folder(), keeps_all, keeps_all);
    run.worker.execute(command, limits, {}, execution, run.log);
    BuildOutcome outcome = outcome_of(execution, limits);
    if (outcome.has_failed()) {
        return outcome;
    }
    const Box& box = run.worker.box();
    std::optional<Bytes> room;
    if (limits.disk) {
        room = *limits.disk + box.inputs();
    }
    if (auto files = copy_tree(box.scratch().work(), run.folder.path(), room)) {
        outcome.files = std::move(*files);
    } else {
        outcome.failure = "what the build left is past its disk limit, or nested too deeply";
        outcome.is_repeatable = false;
    }
    return outcome;
}

} // namespace

BuildOutcome BuildRun::plainly() const {
    return execute(*this, make_command(), recipe.program->limits);
}

std::optional<BuildOutcome> BuildRun::with_precompiled_headers(Precompiler& precompiler) const {
    const auto start_afresh = [&] { worker.prepare(stage, recipe.files, recipe.program->limits); };
    const auto header = precompiler.header_for(recipe, stage, worker, log, start_afresh);
    if (!header) {
        return std::nullopt;
    }
    Command command = make_command();
    command.arguments.insert(command.arguments.begin() + 1, {"-include", *header});
    // What fits in half of each would have fitted without the header too.
    Limits limits = recipe.program->limits;
    if (limits.memory) {
        limits.memory->count /= 2;
    }
    if (limits.wall) {
        *limits.wall /= 2;
    }
    // A student's errors are always the plain compiler's, as is a warning that would name our header.
    BuildOutcome outcome = execute(*this, command, limits);
    if (!outcome.has_failed() && outcome.log.find(*header) == std::string::npos) {
        return outcome;
    }
    os::empty_directory(folder.fd());
    start_afresh();
    return std::nullopt;
}

std::optional<BuildOutcome> BuildRun::with_warm_javac(WarmJavac& javac) const {
    Execution execution(worker.host().folder(), keeps_all, keeps_all);
    auto files = javac.compile(recipe, stage, make_command(), folder, execution, log);
    if (!files) {
        return std::nullopt;
    }
    BuildOutcome outcome = outcome_of(execution, recipe.program->limits);
    // An error that may not be the program's may be the server's.
    if (!outcome.is_repeatable) {
        log.write(Component::sandbox, [] { return "its errors may not be the program's; compiling cold"; });
        return std::nullopt;
    }
    outcome.files = std::move(*files);
    return outcome;
}

} // namespace usbox

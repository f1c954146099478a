#include "harness/judge/step_command.hpp"

#include "harness/build/sanitizer.hpp"
#include "harness/model/overloaded.hpp"

#include <algorithm>

namespace usbox {

std::span<const Build* const> builds_of(const Plan& plan, const Step& step) {
    const auto* program = std::get_if<BuiltProgram>(&step.launch);
    if (program == nullptr || plan.is_idle) {
        return plan.builds;
    }
    return {&plan.builds[static_cast<std::size_t>(std::ranges::find(plan.entry.programs, program->index) -
                                                  plan.entry.programs.begin())],
            1};
}

Limits limits_of(const Plan& plan, const Step& step) {
    std::optional<double> multiplier;
    for (const Build* build : builds_of(plan, step)) {
        const Language* language = build->recipe.language;
        multiplier = std::max(multiplier.value_or(0), language != nullptr ? language->time_multiplier : 1);
    }
    Limits limits = step.limits;
    for (std::optional<Duration>* time : {&limits.wall, &limits.cpu}) {
        if (*time && multiplier) {
            *time = std::chrono::duration_cast<Duration>(**time * *multiplier);
        }
    }
    return limits;
}

bool is_sanitized(const Plan& plan) {
    return std::ranges::any_of(plan.builds,
                               [](const Build* build) { return !build->recipe.program->sanitizers.empty(); });
}

Command command_for(const Plan& plan, const Step& step, const Limits& limits, const Worker& worker,
                    Bindings& bindings, std::span<const Placement> files) {
    std::vector<const Environment*> environments;
    for (const Build* build : builds_of(plan, step)) {
        environments.push_back(&build->recipe.environment);
    }
    environments.push_back(&step.environment);
    worker.bind(bindings, limits);
    const auto make = [&](const CommandLine& line) {
        return worker.command(*plan.stage, line, step.arguments, environments, bindings, files);
    };
    if (plan.is_idle) {
        return worker.command(*plan.stage, {.words = {Template("true")}}, {}, {}, bindings, files);
    }
    Command command = match(
        step.launch, make,
        [&](const HostBinary& binary) { return make({.words = {Template(binary.path.native())}}); },
        [&](BuiltProgram) {
            const Recipe& recipe = builds_of(plan, step).front()->recipe;
            bindings.insert(recipe.bindings.begin(), recipe.bindings.end());
            return make(*recipe.run);
        });
    if (is_sanitized(plan)) {
        add_sanitizer_options(command.environment, limits, worker.box().paths().temporary);
    }
    command.network = step.network;
    return command;
}

} // namespace usbox

#include "harness/judge/step_invocation.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

bool is_sanitized(const Plan& plan) {
    return std::ranges::any_of(plan.builds,
                               [](const Build* build) { return !build->recipe.program->sanitizers.empty(); });
}

double time_multiplier_of(const Recipe& recipe) {
    // A suite's time limit is meant for an ordinary build, so it is stretched for a sanitized one.
    constexpr double sanitizers_slowdown = 10;
    const double multiplier = recipe.language != nullptr ? recipe.language->time_multiplier : 1;
    return recipe.program->sanitizers.empty() ? multiplier : multiplier * sanitizers_slowdown;
}

// Null unless the step runs one of the suite's programs.
const Recipe* recipe_of(const Plan& plan, const Step& step) {
    if (plan.does_nothing || !std::holds_alternative<BuiltProgram>(step.launch)) {
        return nullptr;
    }
    return &builds_of(plan, step).front()->recipe;
}

CommandLine own_line_for(const Plan& plan, const Step& step) {
    if (plan.does_nothing) {
        return {.words = {Template("true")}};
    }
    if (const auto* binary = std::get_if<HostBinary>(&step.launch)) {
        return {.words = {Template(binary->path.native())}};
    }
    return {};
}

const CommandLine* given_line_for(const Plan& plan, const Step& step) {
    if (const Recipe* recipe = recipe_of(plan, step)) {
        return recipe->run;
    }
    return std::get_if<CommandLine>(&step.launch);
}

} // namespace

std::span<const Build* const> builds_of(const Plan& plan, const Step& step) {
    const auto* program = std::get_if<BuiltProgram>(&step.launch);
    if (program == nullptr || plan.does_nothing) {
        return plan.builds;
    }
    const std::vector<std::size_t>& programs = plan.entry.programs;
    const auto place =
        static_cast<std::size_t>(std::ranges::find(programs, program->index) - programs.begin());
    return std::span(plan.builds).subspan(place, 1);
}

std::vector<const Language*> languages_of(const Plan& plan, const Step& step) {
    std::vector<const Language*> languages;
    for (const Build* build : builds_of(plan, step)) {
        if (build->recipe.language != nullptr) {
            languages.push_back(build->recipe.language);
        }
    }
    return languages;
}

Limits limits_of(const Plan& plan, const Step& step, const Test& test) {
    const std::span<const Build* const> builds = builds_of(plan, step);
    Limits limits = limits_for(step, test);
    if (builds.empty()) {
        return limits;
    }
    double multiplier = 0;
    for (const Build* build : builds) {
        multiplier = std::max(multiplier, time_multiplier_of(build->recipe));
    }
    for (std::optional<Duration>* time : {&limits.wall, &limits.cpu}) {
        if (*time) {
            *time = std::chrono::duration_cast<Duration>(**time * multiplier);
        }
    }
    return limits;
}

StepInvocation::StepInvocation(const Plan& plan, const Step& step, const Test& test,
                               std::span<const Placement> files, const Executor& executor)
    : bindings_(bindings_for(plan.suite.folder, test.data)), own_line_(own_line_for(plan, step)),
      invocation_{.stage = *plan.stage,
                  .line = own_line_.words.empty() ? *given_line_for(plan, step) : own_line_,
                  .bindings = bindings_,
                  .files = files,
                  .limits = limits_of(plan, step, test)} {
    executor.bind(Side::program, bindings_, invocation_.limits);
    if (plan.does_nothing) {
        return;
    }
    if (const Recipe* recipe = recipe_of(plan, step)) {
        bindings_.insert(recipe->bindings.begin(), recipe->bindings.end());
    }
    for (const Build* build : builds_of(plan, step)) {
        invocation_.environments.push_back(&build->recipe.environment);
    }
    invocation_.environments.push_back(&step.environment);
    invocation_.arguments = step.arguments;
    invocation_.network = step.network;
    invocation_.is_sanitized = is_sanitized(plan);
}

std::string StepInvocation::as_typed() const {
    const CommandLine& line = invocation_.line;
    std::string text(trim(line.script.fill(bindings_)));
    std::vector<std::string> words;
    if (text.empty()) {
        words = fill_words(line.words, bindings_);
    }
    // Where a binary lies on the grading host is of no use to a reader.
    if (!own_line_.words.empty()) {
        words.front() = std::filesystem::path(words.front()).filename();
    }
    std::ranges::move(fill_words(invocation_.arguments, bindings_), std::back_inserter(words));
    for (const std::string& word : words) {
        if (!text.empty()) {
            text += ' ';
        }
        text += shell_word(word);
    }
    return text;
}

} // namespace usbox

#include "harness/box/templates.hpp"

#include "harness/box/template/layout.hpp"
#include "harness/box/warm_start.hpp"

#include <algorithm>

namespace usbox {
namespace {

constexpr std::size_t most_templates = 6;
// Tests that each have their own environment would make a recipe each.
constexpr std::size_t most_remembered = 256;

std::size_t size_of(const Command& command) {
    std::size_t size = 0;
    for (const auto* words : {&command.arguments, &command.environment}) {
        for (const std::string& word : *words) {
            size += sizeof(char*) + word.size() + 1;
        }
    }
    return size;
}

// A network and a terminal are made for one run, and a template has neither.
bool may_start_warm(const Command& command, const Limits& limits) {
    return command.warm && command.network == Network::none && !command.has_terminal &&
           size_of(command) <= layout::largest_command && allows_warm_start(limits);
}

TemplateRecipe recipe_for(const Command& command, const Limits& limits, int input) {
    TemplateRecipe recipe{.kind = {.program = command.program,
                                   .interpreter = command.warm->interpreter,
                                   .stack = limits.stack,
                                   .reads_a_pipe = S_ISFIFO(os::status_of(input).st_mode)},
                          .imports = command.warm->imports};
    for (const std::string& variable : command.environment) {
        if (!variable.starts_with(layout::own_variable_prefix)) {
            recipe.kind.environment.push_back(variable);
        }
    }
    return recipe;
}

bool stands_for(const TemplateRecipe& given, const TemplateRecipe& ideal) {
    return given.kind == ideal.kind && std::ranges::includes(ideal.imports, given.imports);
}

} // namespace

void Templates::choose(const Command& command, const Limits& limits, int input) {
    current_ = nullptr;
    if (!may_start_warm(command, limits)) {
        return;
    }
    TemplateRecipe ideal = recipe_for(command, limits, input);
    auto best = processes_.end();
    bool has_the_ideal = false;
    for (auto process = processes_.begin(); process != processes_.end(); ++process) {
        const TemplateRecipe& recipe = (*process)->recipe();
        if (!stands_for(recipe, ideal)) {
            continue;
        }
        has_the_ideal = has_the_ideal || recipe.imports == ideal.imports;
        const bool is_better =
            best == processes_.end() || recipe.imports.size() > (*best)->recipe().imports.size();
        if (is_better && allows_warm_start(limits, (*process)->head_start())) {
            best = process;
        }
    }
    if (!has_the_ideal) {
        note_lack(std::move(ideal));
    }
    if (best != processes_.end()) {
        processes_.splice(processes_.begin(), processes_, best);
        current_ = best->get();
        limits_ = limits;
    }
}

void Templates::note_lack(TemplateRecipe recipe) {
    if (failed_.contains(recipe)) {
        return;
    }
    if (lacked_once_.erase(recipe) > 0) {
        wanted_ = std::move(recipe);
        return;
    }
    if (lacked_once_.size() == most_remembered) {
        lacked_once_.clear();
    }
    lacked_once_.insert(std::move(recipe));
}

void Templates::start_wanted(const protocol::Channel& box) {
    current_ = nullptr;
    TemplateRecipe recipe = std::exchange(wanted_, std::nullopt).value();
    if (processes_.size() == most_templates) {
        end_longest_idle();
    }
    if (auto process = TemplateProcess::start(box, recipe)) {
        processes_.push_front(std::move(process));
    } else {
        failed_.insert(std::move(recipe));
    }
    while (processes_.size() > 1 && residents().memory > most_memory_of_templates) {
        end_longest_idle();
    }
}

void Templates::end_longest_idle() {
    processes_.back()->end();
    processes_.pop_back();
}

void Templates::end_all() {
    for (const auto& process : processes_) {
        process->end();
    }
    processes_.clear();
    current_ = nullptr;
    lacked_once_.clear();
    wanted_.reset();
}

Residents Templates::residents() const {
    Residents residents{.tasks = {processes_.size()}};
    for (const auto& process : processes_) {
        residents.memory = residents.memory + process->head_start().private_memory;
    }
    return residents;
}

} // namespace usbox

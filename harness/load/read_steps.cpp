#include "harness/load/read_steps.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr auto launch_keys = name_list("binary", "program", "run");
constexpr auto ending_keys = name_list("exit_code", "signal");
constexpr auto tolerance_keys = name_list("tolerance", "absolute_tolerance", "relative_tolerance");
constexpr auto step_keys = name_list("binary", "program", "run", "args", "env", "stdin", "limits", "network",
                                     "compare", "expect", "interactor");

bool has_any(const Node* map, Words keys) {
    return map != nullptr &&
           std::ranges::any_of(keys, [&](std::string_view key) { return map->find(key) != nullptr; });
}

const Node& without(yaml::Tree& tree, const Node& map, Words keys) {
    return has_any(&map, keys)
               ? tree.filter(map, [&](std::string_view key) { return std::ranges::count(keys, key) == 0; })
               : map;
}

// `map`, with `keys` taken out of the map that it has under `outer`.
const Node& without_inner(yaml::Tree& tree, const Node& map, std::string_view outer, Words keys) {
    const Node* inner = map.find(outer);
    return has_any(inner, keys) ? tree.replace(map, outer, without(tree, *inner, keys)) : map;
}

class StepReader {
public:
    StepReader(Reader& reader, Files& files, std::span<const Program> programs, Slots case_slots,
               std::vector<NamedFile>& named)
        : reader_(reader), files_(files), programs_(programs), case_slots_(case_slots),
          command_slots_(case_slots.begin(), case_slots.end()), named_(named) {
        command_slots_.insert(command_slots_.end(), run_slots.begin(), run_slots.end());
    }

    Step read(const Node& node) {
        const Node* compare = node.find("compare");
        const bool has_checker = has_any(compare, name_list("checker"));
        Step step{.launch = read_launch(node),
                  .environment = reader_.environment(node.find("env"), command_slots_),
                  .input = read_input(reader_, node.find("stdin"), case_slots_, named_),
                  .limits = reader_.limits(node.find("limits"), {}),
                  .comparison = read_comparison(reader_, has_checker ? nullptr : compare),
                  .expect = read_expectation(reader_, node.find("expect"), case_slots_, named_)};
        for (const Node* argument : reader_.list(node.find("args"))) {
            step.arguments.push_back(reader_.word(*argument, command_slots_));
        }
        const auto* built = std::get_if<BuiltProgram>(&step.launch);
        const CommandLine* command = built != nullptr && programs_[built->index].run
                                         ? &*programs_[built->index].run
                                         : std::get_if<CommandLine>(&step.launch);
        if (!step.arguments.empty() && command != nullptr && !command->takes_arguments) {
            reader_.error(*node.find("args"), "the shell command does not end in a simple command to give "
                                              "these to; write \"$@\" where they belong");
        }
        if (has_checker) {
            step.checker = read_judge(*compare, "checker", step);
        }
        if (const Node* interactor = node.find("interactor")) {
            step.interactor = read_judge(*interactor, "program", step);
            const auto& output = step.expect.output;
            if (output &&
                (!output->contains.empty() || !output->not_contains.empty() || !output->patterns.empty())) {
                reader_.error(*interactor,
                              "with an interactor, the program's stdout goes to it, and cannot be searched");
            }
            if (has_checker && step.interactor && step.interactor->protocol != Protocol::testlib) {
                reader_.error(*compare, "a kattis interactor leaves nothing for a checker");
            }
        }
        if (const Node* network = node.find("network")) {
            step.network = reader_.choice<Network>(*network, "network");
        }
        return step;
    }

private:
    std::optional<Judge> read_judge(const Node& node, std::string_view key, const Step& step) {
        reader_.check_keys(node, name_list(key, "protocol", "args", "limits"));
        const Node* name = node.find(key);
        const Node* protocol = node.find("protocol");
        if (name == nullptr || protocol == nullptr) {
            reader_.error(node, fmt::format("expected {{ {}: PROGRAM, protocol: kattis or testlib }}; exit "
                                            "code 0 means opposite things in the two",
                                            key));
            return std::nullopt;
        }
        const auto index = find_program(reader_, *name, programs_);
        if (index && !programs_[*index].wanted.empty()) {
            reader_.error(*name, "a program that takes files from the submission cannot judge it");
        }
        const Limits limits{.wall = std::max(Limits{}.wall, step.limits.wall), .memory = mebibytes(1024)};
        Judge judge{.program = index.value_or(0),
                    .protocol = reader_.choice<Protocol>(*protocol, "protocol"),
                    .limits = reader_.limits(node.find("limits"), limits)};
        for (const Node* argument : reader_.list(node.find("args"))) {
            judge.arguments.push_back(reader_.word(*argument, command_slots_));
        }
        return index ? std::optional(judge) : std::nullopt;
    }

    Launch read_launch(const Node& node) {
        const auto given = std::ranges::count_if(
            launch_keys, [&](std::string_view key) { return node.find(key) != nullptr; });
        if (given > 1) {
            reader_.error(node, "give only one of binary, program and run");
        }
        if (const Node* binary = node.find("binary")) {
            return read_binary(*binary);
        }
        if (const Node* program = node.find("program")) {
            const auto index = find_program(reader_, *program, programs_);
            return index ? Launch(BuiltProgram{*index}) : Launch();
        }
        const Node* run = node.find("run");
        CommandLine command = run != nullptr ? reader_.command(*run, command_slots_) : CommandLine{};
        if (command.words.empty() && (run == nullptr || !run->is_map())) {
            reader_.error(run != nullptr ? *run : node, "nothing to run; give binary, program or run");
        }
        return command;
    }

    Launch read_binary(const Node& node) {
        const std::size_t errors = reader_.error_count();
        const Template name = reader_.word(node);
        const std::string path = reader_.path(node).fill();
        if (errors != reader_.error_count() || name.fill().find('/') == std::string::npos) {
            return CommandLine{.words = {name}};
        }
        return HostBinary{files_.require_executable(node, path)};
    }

    Reader& reader_;
    Files& files_;
    std::span<const Program> programs_;
    Slots case_slots_;
    std::vector<Slot> command_slots_;
    std::vector<NamedFile>& named_;
};

} // namespace

const Node& inherit(yaml::Tree& tree, const Node& base, const Node& top) {
    const Node* kept = has_any(&top, launch_keys) ? &without(tree, base, launch_keys) : &base;
    const Node* steps = base.find("steps");
    if (steps != nullptr && has_any(&top, launch_keys) &&
        std::ranges::any_of(steps->items, [](const Node* step) { return has_any(step, launch_keys); })) {
        kept = &without(tree, *kept, name_list("steps"));
    }
    const Node* expect = top.find("expect");
    const Node* verdict = expect != nullptr ? expect->find("verdict") : nullptr;
    if (has_any(expect, ending_keys) || (verdict != nullptr && verdict->text != name_of(Verdict::ok) &&
                                         verdict->text != name_of(Verdict::wrong_answer))) {
        kept = &without_inner(tree, *kept, "expect", ending_keys);
    }
    const Node* compare = top.find("compare");
    const Node* mode = compare != nullptr ? compare->find("mode") : nullptr;
    const bool checked = has_any(base.find("compare"), name_list("checker"));
    if (compare != nullptr &&
        checked != has_any(compare, name_list("checker", "protocol", "args", "limits"))) {
        kept = &without(tree, *kept, name_list("compare"));
    } else if (mode != nullptr && ascii_lower(mode->text) != name_of(CompareMode::tokens)) {
        kept = &without_inner(tree, *kept, "compare", tolerance_keys);
    } else if (has_any(compare, tolerance_keys)) {
        kept = &without_inner(tree, *kept, "compare", name_list("mode"));
    } else if (const Node* word = base.find("compare");
               compare != nullptr && compare->is_map() && word != nullptr && !word->is_map()) {
        kept = &tree.replace(*kept, "compare", tree.map_of("mode", *word));
    }
    return tree.overlay(*kept, top);
}

std::optional<std::size_t> find_program(Reader& reader, const Node& node, std::span<const Program> programs) {
    const std::string name = reader.word(node).fill();
    const auto found = std::ranges::find(programs, name, &Program::name);
    if (found != programs.end()) {
        return found - programs.begin();
    }
    std::vector<std::string_view> known(programs.size());
    std::ranges::transform(programs, known.begin(),
                           [](const Program& program) { return std::string_view(program.name); });
    reader.error(
        node, fmt::format("no program is called {}{}", quote(name),
                          known.empty() ? "; define it under programs, or use binary" : advice(name, known)));
    return std::nullopt;
}

std::vector<Step> read_steps(Reader& reader, Files& files, const Node& test,
                             std::span<const Program> programs, Slots case_slots,
                             std::vector<NamedFile>& named) {
    StepReader step_reader(reader, files, programs, case_slots, named);
    const Node* list = test.find("steps");
    if (list == nullptr) {
        const bool only_builds =
            !has_any(&test, launch_keys) && test.find("uses") != nullptr &&
            !has_any(&test, name_list("cases", "report", "args", "stdin")) &&
            !has_any(test.find("expect"), name_list("stdout", "stderr", "files", "exit_code", "signal"));
        return only_builds ? std::vector<Step>{} : std::vector{step_reader.read(test)};
    }
    const auto nodes = reader.list(list);
    if (nodes.empty()) {
        reader.error(*list, "expected at least one step");
    }
    // The test's input goes to its first step, and its expectations are for its last.
    std::vector<Step> steps;
    for (const Node* node : nodes) {
        reader.check_keys(*node, step_keys);
        const Node& base = reader.tree().filter(test, [&](std::string_view key) {
            return (key != "stdin" || steps.empty()) &&
                   (key != "expect" || steps.size() + 1 == nodes.size()) &&
                   (key != "args" || !has_any(node, launch_keys));
        });
        steps.push_back(node->is_map() ? step_reader.read(inherit(reader.tree(), base, *node)) : Step{});
    }
    return steps;
}

} // namespace usbox

#include "harness/load/read_steps.hpp"

#include "harness/load/inherit.hpp"
#include "harness/load/read_dialogue.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

namespace usbox {
namespace {

bool is_searched(const TextExpectation& text) {
    return !text.contains.empty() || !text.not_contains.empty() || !text.patterns.empty();
}

bool only_builds(const Node& test) {
    const bool runs =
        has_any(&test, launch_keys) || has_any(&test, name_list("cases", "calls", "generate", "report",
                                                                "args", "stdin", "terminal", "dialogue"));
    const bool expects_a_run =
        has_any(test.find("expect"), name_list("stdout", "stderr", "files", "exit_code", "signal"));
    return test.find("uses") != nullptr && !runs && !expects_a_run;
}

class StepReader {
public:
    StepReader(Reader& reader, Files& files, std::span<const Program> programs, Slots case_slots,
               std::vector<NamedFile>& named, std::vector<const Node*>& absent_binaries)
        : reader_(reader), files_(files), programs_(programs), case_slots_(case_slots),
          command_slots_(case_slots.begin(), case_slots.end()), named_(named),
          absent_binaries_(absent_binaries) {
        command_slots_.insert(command_slots_.end(), run_slots.begin(), run_slots.end());
    }

    Step read(const Node& node) {
        const Node* compare = node.find("compare");
        const bool has_checker = has_any(compare, name_list("checker"));
        Step step{.launch = read_launch(node),
                  .environment = reader_.environment(node.find("env"), command_slots_),
                  .input = read_input(reader_, node.find("stdin"), case_slots_, named_),
                  .comparison = read_comparison(reader_, has_checker ? nullptr : compare),
                  .expect = read_expectation(reader_, node.find("expect"), case_slots_, named_)};
        step.limits = reader_.limits(node.find("limits"), {}, &step.relative);
        for (const Node* argument : reader_.list(node.find("args"))) {
            step.arguments.push_back(reader_.word(*argument, command_slots_));
        }
        if (!step.arguments.empty() && !takes_arguments(step.launch)) {
            reader_.error(*node.find("args"), "the shell command does not end in a simple command to give "
                                              "these to; write \"$@\" where they belong");
        }
        if (has_checker) {
            step.checker = read_judge(*compare, "checker", step);
        }
        if (const Node* interactor = node.find("interactor")) {
            step.interactor = read_judge(*interactor, "program", step);
            if (step.expect.output && is_searched(*step.expect.output)) {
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
        read_terminal(reader_, node, step);
        return step;
    }

private:
    [[nodiscard]] bool takes_arguments(const Launch& launch) const {
        if (const auto* built = std::get_if<BuiltProgram>(&launch)) {
            const auto& run = programs_[built->index].run;
            return !run || run->takes_arguments;
        }
        const auto* command = std::get_if<CommandLine>(&launch);
        return command == nullptr || command->takes_arguments;
    }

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
        constexpr const char* nothing_to_run = "nothing to run; give binary, program or run";
        if (run == nullptr) {
            reader_.error(node, nothing_to_run);
            return CommandLine{};
        }
        CommandLine command = reader_.command(*run, command_slots_);
        // A map has been reported as being of the wrong type.
        if (command.words.empty() && !run->is_map()) {
            reader_.error(*run, nothing_to_run);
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
        if (std::error_code missing; !std::filesystem::exists(path, missing)) {
            absent_binaries_.push_back(&node);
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
    std::vector<const Node*>& absent_binaries_;
};

} // namespace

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
                             std::vector<NamedFile>& named, std::vector<const Node*>& absent_binaries) {
    StepReader step_reader(reader, files, programs, case_slots, named, absent_binaries);
    const Node* list = test.find("steps");
    if (list == nullptr) {
        if (only_builds(test)) {
            return {};
        }
        return {step_reader.read(test)};
    }
    const auto nodes = reader.list(list);
    if (nodes.empty()) {
        reader.error(*list, "expected at least one step");
    }
    std::vector<Step> steps;
    for (const Node* node : nodes) {
        reader.check_keys(*node, step_keys);
        if (!node->is_map()) {
            steps.emplace_back();
            continue;
        }
        steps.push_back(step_reader.read(inherit_step(reader.tree(), test, nodes, steps.size())));
    }
    return steps;
}

} // namespace usbox

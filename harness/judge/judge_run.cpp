#include "harness/judge/judge_run.hpp"

namespace usbox {
namespace {

constexpr const char* input_name = "judge.in";
constexpr const char* answer_name = "judge.ans";
constexpr const char* output_name = "team.out";
constexpr const char* feedback_folder = "feedback";
// Kattis's validators add a file's name straight to this.
constexpr const char* feedback_prefix = "feedback/";
constexpr std::size_t errors_size = std::size_t{4} << 10;

} // namespace

JudgeRun::JudgeRun(const Plan& plan, const Judge& judge, Executor& executor, const Bindings& bindings,
                   const EventLog& log)
    : suite_(plan.suite), judge_(judge), built_(plan.judges.at(judge.program)), executor_(executor),
      log_(log), bindings_(built_.build->recipe.bindings) {
    bindings_.insert(bindings.begin(), bindings.end());
}

Invocation JudgeRun::prepare(const Texts& texts, const std::vector<const char*>& arguments,
                             const Limits& limits) {
    std::vector<os::Fd> copies;
    std::vector<Placement> data{{.name = feedback_folder, .kind = Placement::Kind::folder}};
    for (const auto& [name, text] : texts) {
        copies.push_back(os::sealed_copy(text));
        data.push_back({.name = name, .source = os::path_of(copies.back().get())});
    }
    files_ = overlay(built_.build->files, data);
    executor_.prepare_judge(*built_.stage, files_, limits);
    executor_.bind(Side::judge, bindings_, limits);

    arguments_ = std::vector<Template>(arguments.begin(), arguments.end());
    arguments_.insert(arguments_.end(), judge_.arguments.begin(), judge_.arguments.end());
    const Recipe& recipe = built_.build->recipe;
    return {.stage = *built_.stage,
            .line = *recipe.run,
            .arguments = arguments_,
            .environments = {&recipe.environment},
            .bindings = bindings_,
            .files = files_,
            .limits = limits};
}

JudgeDecision JudgeRun::decision_of(std::string_view role, const Execution& execution) const {
    JudgeOutput output{
        .role = role, .outcome = execution.outcome, .errors = execution.errors.excerpt(errors_size)};
    if (const auto failure = failure_of(judge_.protocol, output, suite_.languages)) {
        throw std::runtime_error(*failure);
    }
    if (judge_.protocol == Protocol::kattis) {
        for (const std::string& name : executor_.list_folder(Side::judge, feedback_folder)) {
            output.feedback[name] = executor_.read_file(Side::judge, feedback_prefix + name).contents.bytes();
        }
    }
    return read_decision(judge_.protocol, output);
}

JudgeDecision JudgeRun::check(std::string_view input, std::string_view answer, std::string_view output) {
    Texts texts{{input_name, input}, {answer_name, answer}};
    std::vector arguments{input_name, answer_name, feedback_prefix};
    std::string_view standard_input = output;
    if (judge_.protocol == Protocol::testlib) {
        texts.emplace_back(output_name, output);
        arguments = {input_name, output_name, answer_name};
        standard_input = {};
    }
    const Invocation invocation = prepare(texts, arguments, judge_.limits);
    Execution execution(executor_.spool_folder());
    EventLog log = log_.labelled("checker");
    executor_.run(Side::judge, {invocation, execution, log}, standard_input);
    return decision_of("checker", execution);
}

JudgeRun::Interaction JudgeRun::interact(std::string_view input, std::string_view answer,
                                         const Participant& program) {
    // Its wall limit counts only from the program's end, so until then a CPU limit must stop a loop.
    Limits limits = judge_.limits;
    if (!limits.cpu) {
        limits.cpu = limits.wall;
    }
    std::vector arguments{input_name, answer_name, feedback_prefix};
    if (judge_.protocol == Protocol::testlib) {
        arguments = {input_name, output_name, answer_name};
    }
    const Invocation invocation = prepare({{input_name, input}, {answer_name, answer}}, arguments, limits);
    Execution execution(executor_.spool_folder());
    EventLog log = log_.labelled("interactor");
    const bool was_first = executor_.converse(program, {invocation, execution, log}, [&](const Exit& exit) {
        return accepts(judge_.protocol, exit, execution.errors.excerpt(errors_size));
    });

    Interaction interaction{.decision = decision_of("interactor", execution), .was_first = was_first};
    if (judge_.protocol == Protocol::testlib) {
        interaction.transcript = executor_.read_file(Side::judge, output_name).contents.bytes();
    }
    return interaction;
}

} // namespace usbox

#include "harness/judge/step_run.hpp"

#include "harness/compare/post_mortem.hpp"
#include "harness/judge/call_check.hpp"
#include "harness/judge/credit.hpp"
#include "harness/judge/dialogue_verdict.hpp"
#include "harness/judge/ending.hpp"
#include "harness/judge/expected_ending.hpp"
#include "harness/suite/sent_lines.hpp"
#include "harness/text/clean_text.hpp"
#include "harness/text/strings.hpp"

#include <fmt/core.h>

namespace usbox {

StepRun::StepRun(const Plan& plan, const Step& step, const Test& test, std::span<const Placement> files,
                 Executor& executor, EventLog& log, TestEvidence& result)
    : plan_(plan), step_(step), test_(test), executor_(executor), log_(log), result_(result),
      invocation_(plan, step, test, files, executor),
      execution_(executor.spool_folder(), step.expect.output || step.checker || test.call,
                 step.expect.errors.has_value()) {}

StepVerdict StepRun::run(std::vector<Proposal>* proposals) {
    std::optional<JudgeRun::Interaction> interaction;
    try {
        interaction = execute();
    } catch (const CannotStart& failure) {
        return explain(failure);
    }
    has_started_ = true;

    std::optional<std::string> objection;
    if (interaction) {
        objection = heed(interaction->decision, "interactor");
    }
    const bool was_rejected_first = objection && interaction->was_first;
    const bool writes_exit_code = proposals != nullptr && step_.expect.verdicts == std::set{Verdict::ok} &&
                                  !exit_code_file(plan_, step_, test_).empty();
    if (!was_rejected_first) {
        if (auto failure =
                check_ending(writes_exit_code ? AnyExit{} : expected_ending(plan_, step_, test_))) {
            if (test_.call) {
                name_the_call(call_of(plan_, test_), *failure);
            }
            return std::move(*failure);
        }
    }
    if (test_.call) {
        if (auto verdict = check_call(plan_, test_, execution_, executor_)) {
            return std::move(*verdict);
        }
    }
    if (interaction && !objection && step_.checker) {
        objection = ask_checker(answer().bytes(), interaction->transcript);
    }
    if (objection) {
        return {.verdict = Verdict::wrong_answer, .message = "the program " + *objection};
    }

    const bool is_fit_to_be_expected = step_.expect.verdicts == std::set{Verdict::ok} &&
                                       std::holds_alternative<Exited>(execution_.outcome.exit.value());
    if (auto fault = check_output(is_fit_to_be_expected ? proposals : nullptr)) {
        return std::move(*fault);
    }
    if (writes_exit_code) {
        const int code = std::get<Exited>(execution_.outcome.exit.value()).code;
        proposals->push_back(
            {.file = exit_code_file(plan_, step_, test_), .text = fmt::format("{}\n", code)});
    }
    return {.message = result_.message};
}

std::optional<JudgeRun::Interaction> StepRun::execute() {
    const Participant program{invocation_.get(), execution_, log_};
    if (step_.interactor) {
        return JudgeRun(plan_, *step_.interactor, executor_, bindings(), log_)
            .interact(input().bytes(), answer().bytes(), program);
    }
    if (step_.has_terminal) {
        execute_on_terminal(program);
    } else {
        executor_.run(Side::program, program, input().bytes());
    }
    return std::nullopt;
}

void StepRun::execute_on_terminal(const Participant& program) {
    std::vector<Pattern> service_threads;
    for (const Language& language : plan_.suite.languages) {
        if (language.service_threads) {
            service_threads.push_back(*language.service_threads);
        }
    }
    if (step_.dialogue.empty()) {
        const SourceText lines = input();
        InputTypist typist(lines.bytes());
        executor_.run_on_terminal(program, {.typist = typist, .service_threads = std::move(service_threads)});
        return;
    }
    DialogueTypist& typist = dialogue_.emplace(step_.dialogue, step_.comparison);
    executor_.run_on_terminal(program, {.typist = typist, .service_threads = std::move(service_threads)});
    typist.see_end();
}

// It is the program's failure only if an earlier step, or its own build, should have made the file.
StepVerdict StepRun::explain(const CannotStart& failure) const {
    const bool is_a_later_step = &step_ != plan_.entry.steps.data();
    const bool was_built = std::holds_alternative<BuiltProgram>(step_.launch) && !plan_.does_nothing &&
                           builds_of(plan_, step_).front()->recipe.build != nullptr;
    if ((is_a_later_step || was_built) && failure.place() != CannotStart::Place::host) {
        return {.verdict = Verdict::runtime_error, .message = visible_line(failure.what())};
    }
    std::string reason = failure.what();
    if (failure.place() == CannotStart::Place::above_working_folder) {
        reason += "; a command cannot see the host, so name it with binary";
    }
    throw std::runtime_error(reason);
}

std::optional<StepVerdict> StepRun::check_ending(const std::optional<Ending>& ending) {
    const Outcome& outcome = execution_.outcome;
    EndedRun run{.outcome = outcome,
                 .limits = limits(),
                 .languages = languages_of(plan_, step_),
                 .last_words =
                     [this] {
                         return execution_.output.excerpt(last_words_size) +
                                execution_.errors.excerpt(last_words_size);
                     },
                 .writes_a_report = plan_.entry.report && &step_ == &plan_.entry.steps.back()};
    if (invocation_.get().is_sanitized && !outcome.cause) {
        run.sanitizer_report = executor_.take_sanitizer_report();
    }
    std::optional<StepVerdict> failure =
        judge_ending({.verdicts = step_.expect.verdicts, .ending = ending}, run);
    if (failure && (failure->verdict == Verdict::runtime_error || outcome.cause)) {
        const Spool& errors = step_.has_terminal ? execution_.output : execution_.errors;
        failure->explanation.hint = post_mortem(outcome, limits(), errors.excerpt(last_words_size),
                                                last_words_of(plan_.suite.languages));
    }
    if (dialogue_) {
        return judge_dialogue(*dialogue_, outcome, std::move(failure));
    }
    return failure;
}

std::optional<StepVerdict> StepRun::check_output(std::vector<Proposal>* proposals) {
    OutputCheck::Checker checker;
    if (step_.checker) {
        checker = [this](std::string_view expected, std::string_view actual) {
            return ask_checker(expected, actual);
        };
    }
    return OutputCheck(plan_, step_, test_.data, bindings(), proposals, checker)
        .find_fault(execution_, executor_);
}

std::optional<std::string> StepRun::heed(const JudgeDecision& decision, std::string_view role) {
    result_.staff_message += decision.staff_message;
    if (!decision.accepted || decision.credit) {
        result_.details = decision.details;
    }
    if (!decision.accepted) {
        std::string objection = fmt::format("was rejected by the {}", role);
        if (!decision.message.empty()) {
            objection += ": " + decision.message;
        }
        return objection;
    }
    if (decision.credit) {
        check_credit(plan_.entry, *decision.credit, result_.credit.has_value());
        result_.credit = decision.credit;
        // What comes with a partial score is the message of a test that passes.
        result_.message = decision.message;
    }
    return std::nullopt;
}

std::optional<std::string> StepRun::ask_checker(std::string_view expected, std::string_view actual) {
    JudgeRun checker(plan_, *step_.checker, executor_, bindings(), log_);
    return heed(checker.check(input().bytes(), expected, actual), "checker");
}

Question StepRun::question() const {
    if (test_.call) {
        return question_of(call_of(plan_, test_), excerpt(input().bytes(), question_size));
    }
    Question question{.command = excerpt(invocation_.as_typed(), question_size)};
    if (step_.interactor) {
        return question;
    }
    if (!step_.dialogue.empty()) {
        question.input = excerpt(sent_lines(step_.dialogue), question_size);
        return question;
    }
    question.input = excerpt(input().bytes(), question_size);
    // A checker's answer need not be a text that a program could print.
    if (step_.expect.output && step_.expect.output->whole && !step_.checker) {
        try {
            question.expected = excerpt(answer().bytes(), question_size);
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): it has yet to be written
        }
    }
    return question;
}

SourceText StepRun::input() const {
    SourceText text(step_.input, test_.data, bindings(), plan_.fixed, plan_.entry.input_form);
    if (plan_.entry.input_form == InputForm::clean && is_utf16_text(text.bytes())) {
        throw std::runtime_error(fmt::format("{} is saved as UTF-16; save it as UTF-8, or use raw: true",
                                             file_of(step_.input, test_.data, bindings())));
    }
    return text;
}

SourceText StepRun::answer() const {
    if (!step_.expect.output || !step_.expect.output->whole) {
        return {};
    }
    return {*step_.expect.output->whole, test_.data, bindings(), plan_.fixed,
            answer_form(plan_.entry, step_)};
}

} // namespace usbox

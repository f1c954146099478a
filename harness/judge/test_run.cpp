#include "harness/judge/test_run.hpp"

#include "harness/build/sanitizer.hpp"
#include "harness/compare/post_mortem.hpp"
#include "harness/judge/credit.hpp"
#include "harness/judge/margins.hpp"
#include "harness/judge/referee.hpp"
#include "harness/judge/step_command.hpp"
#include "harness/judge/unit_report.hpp"
#include "harness/os/directory.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace usbox {
namespace {

constexpr std::size_t excerpt_size = std::size_t{4} << 10;
constexpr std::size_t report_size = std::size_t{16} << 10;

bool compares_output(const std::set<Verdict>& verdicts) {
    return verdicts.contains(Verdict::ok) || verdicts.contains(Verdict::wrong_answer);
}

Status status_of(Verdict verdict, bool expected) {
    if (verdict == Verdict::harness_error) {
        return Status::error;
    }
    return expected ? Status::passed : Status::failed;
}

// Says what was expected, unless that goes without saying.
void record(TestEvidence& result, Judgement judgement, const std::set<Verdict>& expected, bool as_expected) {
    result.verdict = judgement.verdict;
    result.status = status_of(judgement.verdict, as_expected);
    result.message = std::move(judgement.message);
    result.details = std::move(judgement.details);
    if (result.status == Status::failed) {
        result.explanation = std::make_shared<Explanation>(std::move(judgement.explanation));
    }
    if (result.status == Status::failed && !expected.contains(judgement.verdict) &&
        expected != std::set{Verdict::ok}) {
        const auto wanted = std::views::transform(expected, name_of<Verdict>);
        result.message += fmt::format("{}expected {}", result.message.empty() ? "" : "; ",
                                      fmt::join(std::vector(wanted.begin(), wanted.end()), " or "));
    }
}

// A framework that is not installed is the host's fault, and Python says so only in words.
void check_for_missing_module(const Step& step, const Execution& execution) {
    static const Pattern missing(R"(\A\S*python[\d.]*: No module named (\w+)\n\z)");
    const auto* command = std::get_if<CommandLine>(&step.launch);
    const auto module = missing.capture(execution.errors.excerpt(excerpt_size));
    if (module && command != nullptr &&
        fmt::format("{}", fmt::join(fill_words(command->words, {}), " ")).find("-m " + *module) !=
            std::string::npos) {
        throw std::runtime_error(fmt::format(
            "the sandbox's Python has no module {}; install it, or add a virtual environment to `mounts:`",
            *module));
    }
}

// The limits that a box must have room for.
Limits widest_limits(const Entry& entry) {
    Limits limits = entry.steps.front().limits;
    for (const Step& step : entry.steps) {
        limits.disk =
            limits.disk && step.limits.disk ? std::max(limits.disk, step.limits.disk) : std::nullopt;
    }
    return limits;
}

class TestRun {
public:
    TestRun(const Plan& plan, const Test& test, Crew& crew, Updater* updater, EventLog& log)
        : plan_(plan), entry_(plan.entry), test_(test), worker_(crew.tester), referee_(crew.referee),
          updater_(updater), log_(log), result_{.name = test.name} {}

    [[nodiscard]] bool is_doubtful() const { return is_doubtful_; }

    std::vector<TestEvidence> run(std::span<const Placement> files) {
        for (const Step& step : entry_.steps) {
            const bool is_last = &step == &entry_.steps.back();
            Execution execution(worker_.host(), step.expect.output || step.checker,
                                step.expect.errors.has_value());
            Judgement judgement = run_step(step, files, is_last && entry_.report, execution);
            bool as_expected = step.expect.verdicts.contains(judgement.verdict);
            // Beside a verdict such as runtime_error, an exit code or signal narrows what is expected.
            if (as_expected && !compares_output(step.expect.verdicts) && !ends_as(step)) {
                as_expected = false;
                judgement.message += "; expected " + to_string(*step.expect.ending);
            }
            if (as_expected && step.expect.ending && judgement.verdict == Verdict::runtime_error) {
                if (auto fault = find_fault(step, execution, nullptr)) {
                    as_expected = false;
                    judgement.message += "; " + fault->message;
                    judgement.explanation = std::move(fault->explanation);
                }
            }
            if (as_expected && !is_last) {
                continue;
            }
            if (entry_.steps.size() > 1 && judgement.verdict != Verdict::ok) {
                judgement.message.insert(0, fmt::format("step {}: ", &step - entry_.steps.data() + 1));
            }
            const bool stopped_as_expected = !is_last && judgement.verdict != Verdict::ok &&
                                             entry_.verdicts.contains(judgement.verdict) &&
                                             ends_as(entry_.steps.back());
            record(result_, std::move(judgement), step.expect.verdicts, as_expected || stopped_as_expected);
            return conclude(is_last, execution);
        }
        return {};
    }

private:
    // True too if the step names no exit code or signal.
    [[nodiscard]] bool ends_as(const Step& step) const {
        return !step.expect.ending || (result_.exit && matches(*step.expect.ending, *result_.exit));
    }

    [[nodiscard]] Referee referee_for(const Judge& judge) const {
        const auto& [build, stage] = plan_.judges.at(judge.program);
        return {judge, *build, *stage, referee_, bindings_, log_};
    }

    // Keeps what a ruling says beside its verdict, and returns its fault.
    std::optional<std::string> heed(const Ruling& ruling, std::string_view role) {
        result_.staff_message += ruling.staff_message;
        if (!ruling.accepted) {
            return fmt::format("was rejected by the {}{}{}", role, ruling.message.empty() ? "" : ": ",
                               ruling.message);
        }
        if (ruling.credit) {
            check_credit(entry_, *ruling.credit, result_.credit.has_value());
            result_.credit = ruling.credit;
            remark_ = ruling.message;
        }
        return std::nullopt;
    }

    std::optional<std::string> ask_checker(const Step& step, std::string_view expected,
                                           std::string_view actual) {
        return heed(referee_for(*step.checker)
                        .check(contents_of(step.input, test_.data, bindings_).bytes(), expected, actual),
                    "checker");
    }

    std::optional<Judgement> find_fault(const Step& step, Execution& execution,
                                        std::vector<Proposal>* proposals) {
        OutputJudge::Checker checker;
        if (step.checker) {
            checker = [&](std::string_view expected, std::string_view actual) {
                return ask_checker(step, expected, actual);
            };
        }
        return OutputJudge(step, test_.data, bindings_, proposals, checker)
            .find_fault(execution, worker_.box().scratch().work());
    }

    [[nodiscard]] os::Contents answer_of(const Step& step) const {
        return step.expect.output && step.expect.output->whole
                   ? contents_of(*step.expect.output->whole, test_.data, bindings_)
                   : os::Contents();
    }

    void add_step(const Outcome& outcome, const Limits& limits) {
        const Usage& used = result_.usage;
        const Allowance& allowed = result_.allowance;
        result_.exit = outcome.exit;
        result_.usage = {.wall = used.wall + outcome.usage.wall,
                         .cpu = used.cpu + outcome.usage.cpu,
                         .memory = std::max(used.memory, outcome.usage.memory),
                         .delay = used.delay + outcome.usage.delay};
        result_.allowance = {.wall = allowed.wall + limits.wall.value_or(Duration{}),
                             .cpu = allowed.cpu + limits.cpu.value_or(Duration{}),
                             .memory = std::max(allowed.memory, limits.memory.value_or(Bytes{}))};
        result_.near_limit = result_.near_limit ? result_.near_limit : limit_nearly_reached(outcome, limits);
        is_doubtful_ = is_doubtful_ || load_may_have_decided(outcome);
    }

    Judgement run_step(const Step& step, std::span<const Placement> files, bool any_exit_code,
                       Execution& execution) {
        const Limits limits = limits_of(plan_, step);
        bindings_ = bindings_for(plan_.suite.folder, test_.data);
        const Command command = command_for(plan_, step, limits, worker_, bindings_, files);
        result_.exit.reset();
        std::optional<Referee::Interaction> interaction;
        try {
            const os::Contents input = contents_of(step.input, test_.data, bindings_);
            if (step.interactor) {
                interaction = referee_for(*step.interactor)
                                  .interact(input.bytes(), answer_of(step).bytes(), worker_, command, limits,
                                            execution, log_);
            } else {
                worker_.execute(command, limits, input.bytes(), execution, log_);
            }
        } catch (const ExecFailure& failure) {
            // It was up to an earlier step, or to the program's own build, to make it.
            const bool was_built = std::holds_alternative<BuiltProgram>(step.launch) &&
                                   builds_of(plan_, step).front()->recipe.build != nullptr;
            if ((&step != entry_.steps.data() || was_built) && !command.program.starts_with('/')) {
                return {.verdict = Verdict::runtime_error, .message = visible_line(failure.what())};
            }
            const bool outside = command.program.starts_with("../");
            throw std::runtime_error(
                fmt::format("{}{}", failure.what(),
                            outside ? "; a command cannot see the host, so name it with binary" : ""));
        }
        const Outcome& outcome = execution.outcome;
        add_step(outcome, limits);
        auto objection = interaction ? heed(interaction->ruling, "interactor") : std::nullopt;
        if (auto judgement = objection && interaction->was_first
                                 ? std::nullopt
                                 : judge_ending(step, limits, any_exit_code, execution)) {
            if (judgement->verdict == Verdict::runtime_error || outcome.cause) {
                judgement->explanation.hint =
                    post_mortem(outcome, limits, execution.errors.excerpt(report_size));
            }
            return std::move(*judgement);
        }
        if (interaction && !objection && step.checker) {
            objection = ask_checker(step, answer_of(step).bytes(), interaction->transcript);
        }
        if (objection) {
            return {.verdict = Verdict::wrong_answer, .message = "the program " + *objection};
        }
        const bool updates = updater_ != nullptr && step.expect.verdicts == std::set{Verdict::ok} &&
                             std::holds_alternative<Exited>(outcome.exit.value());
        if (auto fault = find_fault(step, execution, updates ? &proposals_ : nullptr)) {
            return std::move(*fault);
        }
        return {.message = remark_};
    }

    // Nothing if it ended as it should.
    std::optional<Judgement> judge_ending(const Step& step, const Limits& limits, bool any_exit_code,
                                          const Execution& execution) const {
        if (const auto* violation = execution.outcome.caused_by<Violation>()) {
            return Judgement{.verdict = verdict_for(violation->limit),
                             .message = to_string(Cause(*violation))};
        }
        if (const auto report =
                is_sanitized(plan_) ? take_sanitizer_report(worker_.box().scratch()) : std::nullopt) {
            return Judgement{.verdict = Verdict::sanitizer_error,
                             .message = headline(finding_of(*report)),
                             .details = excerpt(*report, report_size)};
        }
        const Exit& exit = execution.outcome.exit.value();
        for (const Build* build : builds_of(plan_, step)) {
            const Language* language = build->recipe.language;
            if (language != nullptr && language->out_of_memory &&
                matches(language->out_of_memory->ending, exit) &&
                (execution.output.excerpt(report_size) + execution.errors.excerpt(report_size))
                        .find(language->out_of_memory->text) != std::string::npos) {
                return Judgement{.verdict = Verdict::memory_limit,
                                 .message = fmt::format("filled its heap{}",
                                                        limits.memory ? ", under the memory limit of " +
                                                                            to_string(*limits.memory)
                                                                      : "")};
            }
        }
        const Ending ending =
            compares_output(step.expect.verdicts) ? step.expect.ending.value_or(Exited{0}) : Exited{0};
        if (matches(ending, exit) ||
            (any_exit_code && !step.expect.ending && std::holds_alternative<Exited>(exit))) {
            return std::nullopt;
        }
        const bool usual = matches(ending, Exited{0});
        return Judgement{.verdict = Verdict::runtime_error,
                         .message = fmt::format("ended with {}{}", to_string(exit),
                                                usual ? "" : ", not " + to_string(ending))};
    }

    std::vector<TestEvidence> conclude(bool reached_the_end, const Execution& execution) {
        const bool reads_report = entry_.report && reached_the_end && result_.verdict == Verdict::ok;
        std::vector<TestEvidence> results =
            reads_report ? read_report(execution) : for_each_case(entry_, result_);
        const auto passed = std::not_fn(&TestEvidence::falls_short);
        for (const Proposal& proposal :
             std::ranges::all_of(results, passed) ? proposals_ : std::vector<Proposal>{}) {
            if (auto fault = updater_->accept(proposal)) {
                record(results.front(), {.verdict = Verdict::wrong_answer, .message = std::move(*fault)},
                       entry_.verdicts, false);
            }
        }
        if (const auto failed = std::ranges::find_if_not(results, passed); failed != results.end()) {
            failed->output = execution.output.excerpt(excerpt_size);
            failed->errors = execution.errors.excerpt(excerpt_size);
        }
        return results;
    }

    std::vector<TestEvidence> read_report(const Execution& execution) {
        const std::string& name = entry_.report->file;
        std::vector<UnitCase> cases;
        try {
            const os::Fd file = os::open_regular_beneath(worker_.box().scratch().work(), name);
            if (!file) {
                check_for_missing_module(entry_.steps.back(), execution);
                throw std::invalid_argument("was not written");
            }
            cases = read_unit_report(os::Contents(file).bytes(), entry_.report->cases);
            if (entry_.report->cases.empty() &&
                std::ranges::count(cases, UnitCase::State::skipped, &UnitCase::state) == std::ssize(cases)) {
                throw std::invalid_argument("holds only skipped cases");
            }
        } catch (const std::invalid_argument& problem) {
            const Judgement judgement{
                .verdict = Verdict::runtime_error,
                .message = fmt::format("the report {} {}", visible_line(name), problem.what())};
            record(result_, judgement, entry_.verdicts, entry_.verdicts.contains(judgement.verdict));
            return for_each_case(entry_, result_);
        }
        std::vector<TestEvidence> results;
        for (UnitCase& unit : cases) {
            TestEvidence& result = results.emplace_back(result_);
            result.name += "/" + unit.name;
            result.usage.wall = unit.time;
            judge_case(std::move(unit), result);
        }
        return results;
    }

    void judge_case(UnitCase unit, TestEvidence& result) const {
        using State = UnitCase::State;
        Judgement judgement{.message = std::move(unit.message), .details = std::move(unit.details)};
        if (unit.state == State::skipped && entry_.report->cases.empty()) {
            result = {.name = result.name, .counts = false, .message = judgement.message};
            return;
        }
        if (unit.state == State::skipped || unit.state == State::missing) {
            judgement.message = unit.state == State::skipped ? "was skipped" : "is missing from the report";
        }
        if (unit.state != State::passed) {
            judgement.verdict = unit.state == State::failed ? Verdict::wrong_answer : Verdict::runtime_error;
        }
        const bool as_expected = entry_.verdicts.contains(judgement.verdict);
        record(result, std::move(judgement), entry_.verdicts, as_expected);
    }

    const Plan& plan_;
    const Entry& entry_;
    const Test& test_;
    Worker& worker_;
    Worker& referee_;
    Updater* updater_;
    EventLog& log_;
    Bindings bindings_;  // Of the step in hand.
    std::string remark_; // That came with a partial score.
    bool is_doubtful_ = false;
    TestEvidence result_;
    std::vector<Proposal> proposals_;
};

std::vector<TestEvidence> without_running(const Plan& plan, const Test& test, const Judgement& judgement) {
    TestEvidence result{.name = test.name};
    record(result, judgement, plan.entry.verdicts, plan.entry.verdicts.contains(judgement.verdict));
    return for_each_case(plan.entry, std::move(result));
}

} // namespace

Trial run_test(const Plan& plan, const Test& test, Crew& crew, Updater* updater, EventLog& log) {
    if (plan.obstacle || plan.entry.steps.empty()) {
        return {without_running(plan, test, plan.obstacle.value_or(Judgement{}))};
    }
    try {
        const bool has_own_files = test.data && !test.data->files.empty();
        const std::vector<Placement> own_files =
            has_own_files ? overlay(plan.files, test.data->files) : std::vector<Placement>{};
        const std::span<const Placement> files = has_own_files ? own_files : plan.files;
        return crew.tester.in_fresh_box(*plan.stage, files, widest_limits(plan.entry), [&] {
            TestRun run(plan, test, crew, updater, log);
            Trial trial{.results = run.run(files)};
            trial.is_doubtful =
                run.is_doubtful() && std::ranges::any_of(trial.results, &TestEvidence::falls_short);
            return trial;
        });
    } catch (const std::exception& error) {
        return {.results = without_running(
                    plan, test, {.verdict = Verdict::harness_error, .message = visible_line(error.what())}),
                .is_doubtful = dynamic_cast<const Starvation*>(&error) != nullptr};
    }
}

} // namespace usbox

#include "harness/workflow/generation.hpp"

#include "harness/runner/reported_mistakes.hpp"
#include "harness/runner/skipping.hpp"
#include "harness/suite/gates.hpp"
#include "harness/text/clean_text.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/generated_calls.hpp"
#include "harness/workflow/generation_suites.hpp"

#include <algorithm>
#include <thread>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// Where a run that stops at its first failure did. A run that was interrupted has only skipped tests to show.
std::optional<std::size_t> first_failure(const Evidence& evidence) {
    auto found = std::ranges::find_if(evidence.tests, &TestEvidence::went_wrong);
    if (found == evidence.tests.end()) {
        found = std::ranges::find_if(evidence.tests, &TestEvidence::falls_short);
    }
    if (found == evidence.tests.end()) {
        return std::nullopt;
    }
    return found - evidence.tests.begin();
}

// A generator that takes its seed from the clock prints the same all through one second.
void wait_for_the_next_second() {
    using namespace std::chrono_literals;
    // time() reads a coarse clock, which lags by up to a tick.
    const auto now = std::chrono::system_clock::now();
    std::this_thread::sleep_for(std::chrono::ceil<std::chrono::seconds>(now) - now + 20ms);
}

// Settles one entry. Each stage returns false once it has set the fault.
class Generation {
public:
    Generation(const Suite& suite, const Entry& entry, SuiteRunner& runner, const RunOptions& options)
        : suite_(suite), entry_(entry), generator_(*entry.generator), runner_(runner), options_(options) {}

    Entry settle() && {
        const bool is_sound = draw_inputs() && learn_answers() && check_reference();
        if (!is_sound) {
            generator_.inputs.clear();
            entry_.calls.clear();
        }
        entry_.generator = std::make_shared<const Generator>(std::move(generator_));
        return std::move(entry_);
    }

private:
    bool draw_inputs() {
        // One more draw differs from the last only in its seed, which shows whether that is used.
        std::vector<Draw> draws = draws_of(generator_.seed, generator_.count);
        const Draw last = draws.back();
        draws.push_back({.seed = last.seed / 2 + 1, .size = last.size});

        Evidence first = runner_.run_apart(suite_for_drawing(suite_, entry_, draws), options_);
        if (const auto place = first_failure(first)) {
            return fail("the generator fails", draws[*place], std::move(first.tests[*place]));
        }
        const bool may_ignore_seeds = first.tests.back().output == first.tests[generator_.count - 1].output;
        if (may_ignore_seeds && !first.tests.back().reused) {
            wait_for_the_next_second();
        }
        Evidence second = runner_.run_apart(suite_for_drawing_again(suite_, entry_, draws, first), options_);
        if (const auto place = first_failure(second)) {
            const bool differs = second.tests[*place].verdict == Verdict::wrong_answer;
            return fail(differs ? "the generator does not print the same twice" : "the generator fails",
                        draws[*place], std::move(second.tests[*place]));
        }

        std::vector<GeneratedInput> inputs;
        for (std::size_t place = 0; place < generator_.count; ++place) {
            std::string& text = first.tests[place].output;
            if (entry_.input_form == InputForm::clean) {
                text = clean_text(text).value_or(text);
            }
            inputs.push_back({.draw = draws[place],
                              .texts = std::make_shared<CaseTexts>(CaseTexts{.input = std::move(text)})});
        }
        generator_.inputs = smallest_first(std::move(inputs));
        return true;
    }

    bool learn_answers() {
        if (generator_.gives == Gives::call) {
            return read_calls() && learn_values();
        }
        if (!generator_.takes_stdout) {
            return true;
        }
        Evidence answers = runner_.run_apart(suite_for_answering(suite_, entry_, generator_), options_);
        if (const auto place = first_failure(answers)) {
            return fail_on("the reference fails", *place, std::move(answers.tests[*place]));
        }
        for (std::size_t place = 0; place < generator_.inputs.size(); ++place) {
            std::shared_ptr<const CaseTexts>& texts = generator_.inputs[place].texts;
            texts = std::make_shared<CaseTexts>(
                CaseTexts{.input = texts->input, .answer = std::move(answers.tests[place].output)});
        }
        return true;
    }

    bool read_calls() {
        for (std::size_t place = 0; place < generator_.inputs.size(); ++place) {
            std::optional<Call> call = call_printed_as(generator_.inputs[place].texts->input);
            if (!call) {
                return fail_on("the generator fails", place,
                               {.status = Status::failed, .message = "its stdout is not a call"});
            }
            entry_.calls.push_back(std::move(*call));
        }
        return true;
    }

    bool learn_values() {
        if (const auto fault = settle_generated_calls(suite_, entry_, generator_, runner_, options_)) {
            return fail_on("the reference fails", fault->place,
                           {.status = Status::failed, .message = fault->message});
        }
        return true;
    }

    bool check_reference() {
        if (!generator_.has_model) {
            return true;
        }
        Evidence check = runner_.run_apart(suite_for_checking(suite_, entry_, generator_), options_);
        if (const auto place = first_failure(check)) {
            const bool gave_the_answers = generator_.takes_stdout || generator_.gives == Gives::call;
            const bool differs = gave_the_answers && !entry_.steps.front().checker &&
                                 check.tests[*place].verdict == Verdict::wrong_answer;
            return fail_on(differs ? "the reference does not pass with its own answer"
                                   : "the reference fails",
                           *place, std::move(check.tests[*place]));
        }
        return true;
    }

    bool fail_on(std::string_view what, std::size_t place, TestEvidence run) {
        const GeneratedInput& input = generator_.inputs[place];
        if (!run.why().question && run.verdict != Verdict::build_error) {
            change_explanation(run, [&](Explanation& why) {
                why.question = Question{.input = excerpt(input.texts->input, question_size)};
            });
        }
        return fail(what, input.draw, std::move(run), &input.texts->input);
    }

    bool fail(std::string_view what, Draw draw, TestEvidence run, const std::string* input = nullptr) {
        if (run.verdict == Verdict::build_error || run.status == Status::skipped) {
            run.message = fmt::format("{}: {}", what, run.message);
        } else {
            const std::string shown = input != nullptr ? ", on the input " + quote(trim(*input)) : "";
            run.message = fmt::format("{} for seed {} and size {}{}: {}", what, draw.seed, draw.size, shown,
                                      run.message);
            change_explanation(run,
                               [&](Explanation& why) { why.counterexample = Counterexample{.draw = draw}; });
        }
        generator_.is_hosts_fault = run.status != Status::failed;
        run.name = entry_.name;
        run.status = Status::error;
        run.verdict = Verdict::harness_error;
        run.reused = false;
        generator_.fault = std::move(run);
        return false;
    }

    const Suite& suite_;
    Entry entry_;
    Generator generator_;
    SuiteRunner& runner_;
    const RunOptions& options_;
};

Suite settle_entries(const Suite& suite, std::span<const std::size_t> entries, SuiteRunner& runner,
                     const fs::path& store_folder) {
    ResultStore store(store_folder);
    const RunOptions options{
        .workers = runner.options().workers, .fail_fast = true, .reuse = true, .store = &store};
    Suite settled = suite;
    for (const std::size_t index : entries) {
        settled.entries[index] = Generation(suite, suite.entries[index], runner, options).settle();
    }
    store.commit();
    return settled;
}

bool is_faulty(const Entry& entry) {
    return entry.generator && entry.generator->fault;
}

} // namespace

std::optional<Suite> with_generated_inputs(const Suite& suite, SuiteRunner& runner) {
    std::vector<std::size_t> entries;
    for (const Test& test : suite.tests) {
        const Entry& entry = suite.entries[test.entry];
        if (entry.generator && runner.modes() &&
            !reason_to_skip(suite, entry, {.mode = runner.modes()->isolation})) {
            entries.push_back(test.entry);
        }
    }
    if (entries.empty()) {
        return std::nullopt;
    }
    const fs::path store_folder = runner.cache_folder() / ".generated";
    fs::create_directories(store_folder);
    fs::permissions(store_folder, fs::perms::owner_all);
    Suite settled = settle_entries(suite, entries, runner, store_folder);
    // A fault may have come of the host, or of a stored run, so the next try starts afresh.
    if (std::ranges::any_of(settled.entries, is_faulty)) {
        fs::remove_all(store_folder);
    }
    return settled;
}

void require_generated_inputs(const Suite& suite) {
    for (const Entry& entry : suite.entries) {
        if (!is_faulty(entry) || reason_for_skip(entry, entry.name) != nullptr) {
            continue;
        }
        const TestEvidence& fault = *entry.generator->fault;
        throw FaultySuite(fmt::format("{}:{}: nobody was graded, because of {}: {}",
                                      visible_line(suite.file.filename().native()), entry.line,
                                      quote(entry.name), fault.message),
                          !entry.generator->is_hosts_fault, {.tests = {TestResult{fault}}});
    }
}

} // namespace usbox

#include "harness/runner/generated_run.hpp"

#include "harness/model/exact.hpp"
#include "harness/runner/reported_mistakes.hpp"
#include "harness/suite/generator.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

Exact share_of(const Credit& credit, const Entry& entry) {
    const bool has_points = entry.points && entry.points->numerator > 0;
    if (credit.is_fraction || !has_points) {
        return exact(credit.value);
    }
    return exact(credit.value) / exact(*entry.points);
}

// Folds one more input that passed into the result of those before it.
void add_pass(const Entry& entry, TestEvidence run, TestEvidence& whole) {
    if (run.usage.wall > whole.usage.wall) {
        whole.usage.wall = run.usage.wall;
        whole.usage.delay = run.usage.delay;
    }
    whole.usage.cpu = std::max(whole.usage.cpu, run.usage.cpu);
    whole.usage.memory = std::max(whole.usage.memory, run.usage.memory);
    if (!whole.near_limit) {
        whole.near_limit = run.near_limit;
    }
    if (!whole.first_try) {
        whole.first_try = run.first_try;
    }
    if (run.credit && (!whole.credit || share_of(*run.credit, entry) < share_of(*whole.credit, entry))) {
        whole.credit = run.credit;
        whole.message = std::move(run.message);
        whole.staff_message = std::move(run.staff_message);
        whole.details = std::move(run.details);
    }
}

class GeneratedRun {
public:
    GeneratedRun(const Plan& plan, const Test& test, Executor& executor, const FairRun& fairly,
                 bool is_logged)
        : plan_(plan), generator_(*plan.entry.generator), test_(test), executor_(executor), fairly_(fairly),
          is_logged_(is_logged) {}

    TestEvidence until_a_failure() {
        TestEvidence whole;
        for (std::size_t place = 0; place < generator_.inputs.size(); ++place) {
            TestEvidence run = run_input(place);
            if (run.status != Status::passed) {
                blame({place}, run);
                return run;
            }
            if (place == 0) {
                whole = std::move(run);
            } else {
                add_pass(plan_.entry, std::move(run), whole);
            }
        }
        return whole;
    }

    TestEvidence survey() {
        std::vector<std::size_t> failed;
        for (std::size_t place = 0; place < generator_.inputs.size(); ++place) {
            TestEvidence run = run_input(place);
            if (run.status == Status::error) {
                return run;
            }
            if (run.status == Status::failed) {
                failed.push_back(place);
            }
            if (is_time_limit(run.verdict)) {
                break;
            }
        }
        TestEvidence result{.name = test_.name, .status = Status::passed, .verdict = Verdict::ok};
        if (!failed.empty()) {
            blame(std::move(failed), result);
        }
        return result;
    }

    [[nodiscard]] const std::string& last_events() const { return events_; }

private:
    TestEvidence run_input(std::size_t place) {
        const GeneratedInput& input = generator_.inputs[place];
        const Test test = with_input(generator_, test_, place);
        events_.clear();
        EventLog::Sink sink;
        if (is_logged_) {
            sink = [this](std::string_view line) { events_ += line; };
        }
        EventLog log(sink);
        log.write(Component::sandbox, [&] {
            return fmt::format("input {} of {}: seed {}, size {}", place + 1, generator_.inputs.size(),
                               input.draw.seed, input.draw.size);
        });
        std::vector<TestEvidence> results =
            fairly_(log, [&] { return run_test(plan_, test, executor_, nullptr, log); });
        return std::move(results.front());
    }

    void blame(std::vector<std::size_t> places, TestEvidence& result) const {
        const Draw draw = generator_.inputs[places.front()].draw;
        change_explanation(result, [&](Explanation& why) {
            why.counterexample = Counterexample{.draw = draw, .places = std::move(places)};
        });
    }

    const Plan& plan_;
    const Generator& generator_;
    const Test& test_;
    Executor& executor_;
    const FairRun& fairly_;
    bool is_logged_;
    std::string events_;
};

} // namespace

TestEvidence run_generated(const Plan& plan, const Test& test, Executor& executor, const FairRun& fairly,
                           EventLog& log) {
    const Generator& generator = *plan.entry.generator;
    if (generator.fault) {
        return *generator.fault;
    }
    if (generator.inputs.empty()) {
        return {.name = test.name,
                .status = Status::error,
                .verdict = Verdict::harness_error,
                .message = "its inputs were not generated"};
    }
    if (plan.obstacle) {
        return run_test(plan, test, executor, nullptr, log).results.at(0);
    }
    GeneratedRun run(plan, test, executor, fairly, log.enabled());
    TestEvidence result = generator.is_survey ? run.survey() : run.until_a_failure();
    log.append(run.last_events());
    return result;
}

Test test_behind(const Entry& entry, const Test& test, const TestEvidence& result) {
    const std::optional<Counterexample>& found = result.why().counterexample;
    if (!found || entry.generator->fault) {
        return test;
    }
    const std::vector<GeneratedInput>& inputs = entry.generator->inputs;
    const auto is_shown = [&](const GeneratedInput& input) {
        return input.draw.seed == found->draw.seed && input.draw.size == found->draw.size;
    };
    const auto place = static_cast<std::size_t>(std::ranges::find_if(inputs, is_shown) - inputs.begin());
    return with_input(*entry.generator, test, place);
}

} // namespace usbox

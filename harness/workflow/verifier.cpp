#include "harness/workflow/verifier.hpp"

#include "harness/package/legacy_verdict.hpp"
#include "harness/score/score.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/example_results.hpp"

#include <algorithm>

namespace usbox {
namespace {

Duration times(Duration time, double factor) {
    return std::chrono::round<Duration>(time * factor);
}

bool bounds_limit_on_some_cases(const Example& example) {
    return std::ranges::any_of(example.promises, &Promise::bounds_below);
}

bool bounds_limit_on_all_cases(const Example& example) {
    return std::ranges::any_of(example.promises, [](const Promise& promise) {
        return promise.bounds_below && promise.cases.empty();
    });
}

bool must_pass_every_case(const Example& example) {
    return std::ranges::any_of(example.promises, [](const Promise& promise) {
        return promise.cases.empty() && promise.permitted == PackageVerdicts{PackageVerdict::accepted};
    });
}

bool passes_every_case(const std::optional<Evidence>& evidence) {
    return evidence && !evidence->tests.empty() &&
           std::ranges::all_of(evidence->tests,
                               [](const TestEvidence& test) { return test.status == Status::passed; });
}

Evidence not_run(const Example& example, const std::string& reason) {
    Evidence evidence{.id = example.submission.origin.id};
    evidence.findings.note(Finding::Kind::promise, visible_line(reason));
    return evidence;
}

} // namespace

Duration derive_time_limit(const Package& package, Duration slowest) {
    const Timing& timing = package.timing;
    // The legacy tools round to the nearest step, and the newer format rounds up.
    const Duration rounding = package.is_legacy ? timing.resolution / 2 : timing.resolution - Duration(1);
    const long steps = (times(slowest, timing.below) + rounding) / timing.resolution;
    return timing.resolution * std::max(steps, 1L);
}

Verifier::Verifier(const Package& package, const Suite& suite, SuiteRunner& runner, Events events)
    : package_(package), suite_(suite), runner_(runner), events_(events), limit_(package.timing.limit),
      evidence_(package.examples.size()) {
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
        const Example& example = package.examples[index];
        const auto language = std::ranges::find(suite.languages, example.language, &Language::name);
        if (language == suite.languages.end() || !runner.can_build(*language)) {
            evidence_[index] = not_run(example, "no toolchain for " + example.language);
        }
    }
}

void Verifier::run(const std::function<bool(const Example&)>& is_chosen, Duration limit) {
    std::vector<Submission> submissions;
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
        if (!evidence_[index] && is_chosen(package_.examples[index])) {
            places.push_back(index);
            submissions.push_back(package_.examples[index].submission);
        }
    }
    if (submissions.empty()) {
        return;
    }
    const Suite suite = with_time_limit(suite_, limit);
    RunOptions options = runner_.options();
    options.stops_at_time_limit =
        package_.is_legacy && !package_.is_scoring && first_failure_decides(package_.legacy_groups.tree);
    std::vector<Evidence> evidence = events_ == Events::shown
                                         ? runner_.run(suite, submissions, options)
                                         : runner_.run_quietly(suite, submissions, options);
    for (std::size_t index = 0; index < evidence.size(); ++index) {
        if (options.stops_at_time_limit) {
            stop_at_time_limit(evidence[index]);
        }
        evidence_[places[index]] = std::move(evidence[index]);
    }
}

std::optional<Duration> Verifier::find_time_limit() {
    if (limit_) {
        return limit_;
    }
    // An example that is bound on only some cases may loop on the others, so it waits for the limit if it
    // can.
    if (std::ranges::any_of(package_.examples, bounds_limit_on_all_cases)) {
        run(bounds_limit_on_all_cases, generous_limit);
    } else {
        run(bounds_limit_on_some_cases, generous_limit);
    }
    std::optional<Duration> slowest;
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
        for (const Promise& promise : package_.examples[index].promises) {
            if (promise.bounds_below && evidence_[index]) {
                slowest = std::max(slowest, slowest_finished(promise, *evidence_[index]));
            }
        }
    }
    if (slowest) {
        limit_ = derive_time_limit(package_, *slowest);
    }
    return limit_;
}

bool Verifier::is_solved() {
    run(must_pass_every_case, limit_.value());
    return std::ranges::any_of(evidence_, [&](const std::optional<Evidence>& evidence) {
        return passes_every_case(evidence) && score(suite_.rubric, *evidence).faults.empty();
    });
}

std::vector<Evidence> Verifier::run_all() {
    if (limit_) {
        run([](const Example&) { return true; }, times(*limit_, package_.timing.above));
    }
    std::vector<Evidence> all;
    all.reserve(evidence_.size());
    for (std::size_t index = 0; index < evidence_.size(); ++index) {
        if (evidence_[index]) {
            all.push_back(std::move(*evidence_[index]));
        } else {
            all.push_back(not_run(package_.examples[index], "not run: there is no time limit"));
        }
    }
    return all;
}

} // namespace usbox

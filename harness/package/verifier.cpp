#include "harness/package/verifier.hpp"

#include "harness/package/promises.hpp"

#include <algorithm>

namespace usbox {
namespace {

// For the examples that the limit is to be derived from.
constexpr std::chrono::seconds generous_limit(60);

Duration times(Duration time, double factor) {
    return std::chrono::round<Duration>(time * factor);
}

bool bounds_below(const Example& example) {
    return std::ranges::any_of(example.promises, &Promise::bounds_below);
}

} // namespace

Verifier::Verifier(Package& package, Session& session)
    : package_(package), session_(session), sheets_(package.examples.size()) {
    const std::vector<Language>& languages = package.suite.languages;
    for (std::size_t index = 0; index < sheets_.size(); ++index) {
        const Example& example = package.examples[index];
        const auto language = std::ranges::find(languages, example.language, &Language::name);
        if (language == languages.end() || !session.can_build(*language)) {
            sheets_[index] = skipped_sheet(example, "no toolchain for " + example.language);
        }
    }
}

void Verifier::run(const std::function<bool(const Example&)>& chosen, Duration limit,
                   const EventSink& events) {
    std::vector<Submission> submissions;
    std::vector<std::size_t> places;
    for (std::size_t index = 0; index < sheets_.size(); ++index) {
        if (const Example& example = package_.examples[index];
            sheets_[index].tests.empty() && chosen(example)) {
            places.push_back(index);
            // The old format stops at the first failure, where nothing is scored.
            submissions.emplace_back(example.submission).stops_at_time_limit =
                package_.is_legacy && !package_.is_scoring;
        }
    }
    set_time_limit(package_.suite, limit);
    std::vector<Sheet> sheets =
        submissions.empty() ? std::vector<Sheet>{} : session_.run(submissions, events);
    for (std::size_t index = 0; index < sheets.size(); ++index) {
        sheets_[places[index]] = std::move(sheets[index]);
    }
}

std::optional<Duration> Verifier::settle_time_limit(const EventSink& events) {
    Timing& timing = package_.timing;
    if (!timing.limit) {
        // One that is bound on only some cases may loop on the others, so it waits for the limit.
        const auto is_bound_throughout = [](const Example& example) {
            return std::ranges::any_of(example.promises, [](const Promise& promise) {
                return promise.bounds_below && promise.cases.empty();
            });
        };
        run(std::ranges::any_of(package_.examples, is_bound_throughout) ? +is_bound_throughout : bounds_below,
            generous_limit, events);
        std::optional<Duration> slowest;
        for (std::size_t index = 0; index < sheets_.size(); ++index) {
            for (const Promise& promise : package_.examples[index].promises) {
                slowest = promise.bounds_below ? std::max(slowest, slowest_finished(promise, sheets_[index]))
                                               : slowest;
            }
        }
        if (!slowest) {
            return std::nullopt;
        }
        // The old tools round to the nearest second, and the new format rounds up.
        const Duration rounding =
            package_.is_legacy ? timing.resolution / 2 : timing.resolution - Duration(1);
        timing.limit = timing.resolution *
                       std::max<long>((times(*slowest, timing.below) + rounding) / timing.resolution, 1);
    }
    set_time_limit(package_.suite, *timing.limit);
    return timing.limit;
}

bool Verifier::is_solved() {
    const auto solves = [](const Sheet& sheet) {
        return !sheet.tests.empty() && std::ranges::all_of(sheet.tests, [](const TestResult& result) {
            return result.status == Status::passed;
        });
    };
    const auto is_accepted = [](const Example& example) {
        return std::ranges::any_of(example.promises, [](const Promise& promise) {
            return promise.cases.empty() && promise.permitted == Judgements{Judged::accepted};
        });
    };
    run(is_accepted, package_.timing.limit.value(), [](const Event&) {});
    return std::ranges::any_of(sheets_, solves);
}

std::vector<Sheet> Verifier::verify(const EventSink& events) {
    const Timing& timing = package_.timing;
    if (timing.limit) {
        run([](const Example&) { return true; }, times(*timing.limit, timing.above), events);
    }
    for (std::size_t index = 0; index < sheets_.size(); ++index) {
        const Example& example = package_.examples[index];
        if (sheets_[index].tests.empty()) {
            sheets_[index] = skipped_sheet(example, "not run: there is no time limit");
        } else if (!sheets_[index].promise) {
            hold_to_promises(package_, example, timing.limit.value_or(generous_limit), sheets_[index]);
        }
    }
    return std::move(sheets_);
}

} // namespace usbox

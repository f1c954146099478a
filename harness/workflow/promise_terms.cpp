#include "harness/workflow/promise_terms.hpp"

#include "harness/package/legacy_verdict.hpp"
#include "harness/package/promise_words.hpp"
#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/example_results.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

namespace usbox {
namespace {

// The places of the promise's cases that ran, and of which `holds` is true.
template <typename Predicate>
std::vector<std::size_t> cases_where(const Promise& promise, const Evidence& evidence, Predicate holds) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < evidence.tests.size(); ++place) {
        const TestEvidence& result = evidence.tests[place];
        if (package_verdict(result) && promise.covers(result.name) && holds(result)) {
            places.push_back(place);
        }
    }
    return places;
}

std::string verdict_in_words(const TestEvidence& result) {
    return fmt::format("{} is {}", result.name, name_of(package_verdict(result).value()));
}

PromiseTerm check_permitted(const Promise& promise, const Evidence& evidence) {
    PromiseTerm term{.words = permitted_in_words(promise)};
    term.broken_by = cases_where(promise, evidence, [&](const TestEvidence& result) {
        return !promise.permitted.contains(package_verdict(result).value());
    });
    if (term.broken_by.empty()) {
        return term;
    }
    const TestEvidence& first = evidence.tests[term.broken_by.front()];
    term.breach = verdict_in_words(first);
    if (!first.message.empty()) {
        term.breach += ": " + first.message;
    }
    if (term.broken_by.size() > 1) {
        term.breach += fmt::format(" (and {})", counted(term.broken_by.size() - 1, "more case"));
    }
    return term;
}

PromiseTerm check_required(const Promise& promise, const Evidence& evidence) {
    PromiseTerm term{.words = required_in_words(promise)};
    term.fulfilled_by = cases_where(promise, evidence, [&](const TestEvidence& result) {
        return promise.required.contains(package_verdict(result).value());
    });
    if (term.fulfilled_by.empty()) {
        term.breach = fmt::format("no case{} is {}", scope_of(promise), codes_of(promise.required, " or "));
    }
    return term;
}

PromiseTerm check_message(const Promise& promise, const Evidence& evidence) {
    PromiseTerm term{.words = message_in_words(promise)};
    term.fulfilled_by = cases_where(promise, evidence, [&](const TestEvidence& result) {
        return result.staff_message.find(promise.message) != std::string::npos;
    });
    if (term.fulfilled_by.empty()) {
        term.breach = fmt::format("no judge's message{} has {}", scope_of(promise), quote(promise.message));
    }
    return term;
}

PromiseTerm check_partial(const Promise& promise, const ExampleRun& run) {
    PromiseTerm term{.words = "It is accepted, with less than the full score"};
    std::vector<std::size_t> failures =
        cases_where(promise, run.at_limit, std::mem_fn(&TestEvidence::went_wrong));
    if (!run.score.groups.at("").passed) {
        term.breach = "it is not accepted";
        term.broken_by = std::move(failures);
    } else if (run.has_full_score) {
        term.breach = "it has the full score";
    } else {
        term.fulfilled_by = std::move(failures);
    }
    return term;
}

// Whether the promise names this very group, and not one that it lies in.
bool is_about_group(const Promise& promise, const std::string& group) {
    if (promise.cases.empty()) {
        return group.empty();
    }
    const std::size_t slash = group.rfind('/');
    const std::string parent = slash == std::string::npos ? "" : group.substr(0, slash);
    return promise.covers(group) && !promise.covers(parent);
}

PromiseTerm check_score(const Promise& promise, const Score& score) {
    constexpr double slack = 1e-6;
    const auto [least, most] = promise.score.value();
    PromiseTerm term{.words = score_in_words(promise)};
    for (const auto& [name, group] : score.groups) {
        const bool is_outside = group.score < least - slack || group.score > most + slack;
        if (is_outside && is_about_group(promise, name)) {
            term.breach = fmt::format("the score{} is {:g}, not from {:g} to {:g}",
                                      name.empty() ? "" : " of " + name, group.score, least, most);
            break;
        }
    }
    return term;
}

// A submission that is merely within the limit, or merely beyond it, might not be on another machine. Each
// of these two leaves a submission on the wrong side of the limit to the terms about verdicts.
PromiseTerm check_margin_above(const Promise& promise, double factor, const ExampleRun& run) {
    PromiseTerm term{.words = fmt::format("Its slowest case{} takes at least {:g} times the time limit",
                                          scope_of(promise), factor)};
    const Duration slowest = slowest_finished(promise, run.as_run).value_or(Duration{});
    const bool is_too_close = slowest > run.time_limit && slowest < run.time_limit * factor;
    if (is_too_close && !was_ended_for_time(promise, run.as_run)) {
        term.breach = fmt::format("it takes {}, less than {:g} times the limit", to_string(slowest), factor);
    }
    return term;
}

PromiseTerm check_margin_below(const Promise& promise, double factor, const ExampleRun& run) {
    PromiseTerm term{.words = fmt::format("The time limit is at least {:g} times its slowest case{}", factor,
                                          scope_of(promise))};
    const Duration slowest = slowest_finished(promise, run.as_run).value_or(Duration{});
    const auto is_too_slow = [&](Duration time) { return time * factor > run.time_limit; };
    if (slowest <= run.time_limit && is_too_slow(slowest)) {
        term.breach = fmt::format("it takes {}, and the limit is less than {:g} times that",
                                  to_string(slowest), factor);
        term.broken_by = cases_where(
            promise, run.as_run, [&](const TestEvidence& result) { return is_too_slow(result.usage.cpu); });
    }
    return term;
}

// The legacy format's text asks about every case, but problemtools asks only for the whole submission's
// verdict, at the limit or with room beyond it. Either is enough, and a note says where they differ.
void reconcile_with_problemtools(const Package& package, const Promise& promise, const ExampleRun& run,
                                 CheckedPromise& checked) {
    const PackageVerdict promised = promise.legacy_verdict.value();
    const auto at_limit = deciding_failure(package.legacy_groups, package_verdicts(run.at_limit));
    const bool agrees_at_limit = at_limit && at_limit->verdict == promised;
    const auto decider =
        agrees_at_limit ? at_limit : deciding_failure(package.legacy_groups, package_verdicts(run.as_run));
    const bool tools_accept = decider && decider->verdict == promised;
    const bool text_accepts = std::ranges::all_of(checked.terms, &PromiseTerm::is_kept);
    if (text_accepts && !tools_accept) {
        const std::string verdict =
            at_limit ? fmt::format("{}, for {}", name_of(at_limit->verdict), at_limit->name) : "AC";
        checked.notes.push_back("the format allows it, but problemtools would not: its verdict there is " +
                                verdict);
    }
    if (text_accepts || !tools_accept) {
        return;
    }
    std::vector<std::string> others;
    for (const PromiseTerm& term : checked.terms) {
        for (const std::size_t place : term.broken_by) {
            others.push_back(verdict_in_words(run.at_limit.tests[place]));
        }
    }
    std::string note = fmt::format("{} is {}{}, which decides its verdict, as in problemtools", decider->name,
                                   name_of(promised), agrees_at_limit ? "" : " with extra time");
    if (!others.empty()) {
        note += "; but " + first_few(others);
    }
    checked.notes.push_back(std::move(note));
    const auto is_decider = [&](const TestEvidence& result) { return result.name == decider->name; };
    checked.terms = {
        {.words = fmt::format("It {} on the case that decides its verdict", behaviour_of({promised})),
         .fulfilled_by = cases_where(promise, run.at_limit, is_decider)}};
}

} // namespace

CheckedPromise check_promise(const Package& package, const Promise& promise, const ExampleRun& run) {
    CheckedPromise checked;
    std::vector<PromiseTerm>& terms = checked.terms;
    if (promise.permitted != any_package_verdict) {
        terms.push_back(check_permitted(promise, run.at_limit));
    }
    if (promise.required != any_package_verdict) {
        terms.push_back(check_required(promise, run.at_limit));
    }
    if (promise.legacy_verdict) {
        reconcile_with_problemtools(package, promise, run, checked);
    }
    if (!promise.message.empty()) {
        terms.push_back(check_message(promise, run.at_limit));
    }
    if (promise.partial) {
        terms.push_back(check_partial(promise, run));
    }
    if (promise.score) {
        terms.push_back(check_score(promise, run.score));
    }
    if (promise.bounds_above) {
        PromiseTerm margin = check_margin_above(promise, package.timing.above, run);
        // The legacy tools only warn about a margin.
        if (!package.is_legacy) {
            terms.push_back(std::move(margin));
        } else if (!margin.is_kept()) {
            checked.notes.push_back(margin.breach);
        }
    }
    if (promise.bounds_below && !package.is_legacy) {
        terms.push_back(check_margin_below(promise, package.timing.below, run));
    }
    return checked;
}

} // namespace usbox

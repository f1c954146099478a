#include "harness/package/promises.hpp"

#include "harness/grading/score_tree.hpp"
#include "harness/model/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

namespace usbox {
namespace {

constexpr const char* summary_name = "promise";

// Nothing for a case that did not run.
std::optional<Judged> judged(const TestResult& result) {
    if (!result.verdict || result.verdict == Verdict::build_error ||
        result.verdict == Verdict::harness_error) {
        return std::nullopt;
    }
    if (result.verdict == Verdict::ok || result.verdict == Verdict::wrong_answer) {
        return result.verdict == Verdict::ok ? Judged::accepted : Judged::wrong_answer;
    }
    return is_time_limit(result.verdict) ? Judged::time_limit : Judged::run_time_error;
}

std::string listed(const Judgements& judgements, std::string_view separator) {
    std::vector<std::string_view> words;
    std::ranges::transform(judgements, std::back_inserter(words), name_of<Judged>);
    return fmt::format("{}", fmt::join(words, separator));
}

std::string promised_by(const Example& example) {
    const Promise& first = example.promises.front();
    if (first.partial || (first.required == any_judgement && first.permitted == any_judgement)) {
        return first.partial ? "partial" : "custom";
    }
    return listed(first.required != any_judgement ? first.required : first.permitted, "/");
}

class Inspector {
public:
    Inspector(const Package& package, Duration time_limit, Sheet& sheet)
        : package_(package), limit_(time_limit), sheet_(sheet) {
        for (TestResult& result : sheet.tests) {
            if (is_time_limit(result.verdict)) {
                cut_off_.insert(&result);
            } else if (judged(result) && result.usage.cpu > limit_) {
                result.verdict = Verdict::cpu_limit;
                result.message = to_string(
                    Cause(Violation{.limit = Limit::cpu, .allowed = limit_, .used = result.usage.cpu}));
            }
        }
        groups_ = award_by_groups(*package.suite.score_tree, sheet.tests);
        for (TestResult& result : sheet.tests) {
            result.status = judged(result) ? Status::passed : result.status;
        }
    }

    void check(const Promise& promise) {
        const std::string where = promise.cases.empty() ? "" : " in " + visible_line(promise.cases.front());
        bool met = false;
        bool has_message = promise.message.empty();
        bool cut_off = false;
        for (TestResult& result : sheet_.tests) {
            if (const auto verdict = promise.covers(result.name) ? judged(result) : std::nullopt) {
                met = met || promise.required.contains(*verdict);
                has_message = has_message || result.staff_message.find(promise.message) != std::string::npos;
                cut_off = cut_off || cut_off_.contains(&result);
                if (!promise.permitted.contains(*verdict) &&
                    std::exchange(result.status, Status::failed) != Status::failed) {
                    breaches.push_back(fmt::format("{} is {}: {}", visible_line(result.name),
                                                   name_of(*verdict), result.message));
                }
            }
        }
        if (!met) {
            breaches.push_back(fmt::format("no case{} is {}", where, listed(promise.required, " or ")));
        }
        if (!has_message) {
            breaches.push_back(fmt::format("no judge's message{} has {}", where, quote(promise.message)));
        }
        check_score(promise);
        check_margin(promise, met && !cut_off);
    }

    [[nodiscard]] PromiseKept summary(const Example& example) const {
        Judgements seen;
        for (const TestResult& result : sheet_.tests) {
            if (const auto verdict = judged(result); verdict && verdict != Judged::accepted) {
                seen.insert(*verdict);
            }
        }
        const std::string score = package_.is_scoring ? fmt::format(" {:g}", groups_.at("").score) : "";
        return {.promised = promised_by(example),
                .actual = (seen.empty() ? "AC" : listed(seen, "+")) + score,
                .slowest = cut_off_.empty() ? slowest_finished({}, sheet_) : std::nullopt,
                .time_limit = limit_};
    }

    [[nodiscard]] double score() const { return groups_.at("").score; }

    std::vector<std::string> breaches;

private:
    void check_score(const Promise& promise) {
        constexpr double slack = 1e-6;
        const GroupResult& whole = groups_.at("");
        if (promise.partial && (!whole.passed || whole.score > sheet_.grade.max_score - slack)) {
            breaches.emplace_back(whole.passed ? "it has the full score" : "it is not accepted");
        }
        for (const auto& [name, group] : groups_) {
            const bool named = promise.cases.empty()
                                   ? name.empty()
                                   : promise.covers(name) &&
                                         !promise.covers(name.substr(
                                             0, name.rfind('/') == std::string::npos ? 0 : name.rfind('/')));
            if (promise.score && named &&
                (group.score < promise.score->first - slack || group.score > promise.score->second + slack)) {
                breaches.push_back(fmt::format("the score{} is {:g}, not from {:g} to {:g}",
                                               name.empty() ? "" : " of " + visible_line(name), group.score,
                                               promise.score->first, promise.score->second));
            }
        }
    }

    void check_margin(const Promise& promise, bool all_finished) {
        const Timing& timing = package_.timing;
        const auto slowest = slowest_finished(promise, sheet_);
        // The old tools only warn about a margin.
        std::vector<std::string>& list = package_.is_legacy ? sheet_.notes : breaches;
        if (slowest && promise.bounds_above && all_finished && *slowest < limit_ * timing.above) {
            list.push_back(fmt::format("it takes {}, less than {:g} times the limit", to_string(*slowest),
                                       timing.above));
        }
        if (slowest && promise.bounds_below && !package_.is_legacy && *slowest <= limit_ &&
            *slowest * timing.below > limit_) {
            list.push_back(fmt::format("it takes {}, and the limit is less than {:g} times that",
                                       to_string(*slowest), timing.below));
        }
    }

    const Package& package_;
    Duration limit_;
    Sheet& sheet_;
    std::set<const TestResult*> cut_off_;
    std::map<std::string, GroupResult> groups_;
};

} // namespace

std::optional<Duration> slowest_finished(const Promise& promise, const Sheet& sheet) {
    std::optional<Duration> slowest;
    for (const TestResult& result : sheet.tests) {
        const bool was_ended = is_time_limit(result.verdict) && result.exit != Exit(Exited{0});
        if (judged(result) && !was_ended && promise.covers(result.name)) {
            slowest = std::max(slowest, std::optional(result.usage.cpu));
        }
    }
    return slowest;
}

Sheet skipped_sheet(const Example& example, const std::string& reason) {
    return {.id = example.submission.id,
            .notes = {visible_line(reason)},
            .tests = {{.name = summary_name, .counts = false, .message = visible_line(reason)}},
            .promise = PromiseKept{.promised = promised_by(example), .actual = "-"}};
}

void hold_to_promises(const Package& package, const Example& example, Duration time_limit, Sheet& sheet) {
    Inspector inspector(package, time_limit, sheet);
    std::ranges::for_each(example.promises, [&](const Promise& promise) { inspector.check(promise); });
    PromiseKept kept = inspector.summary(example);
    TestResult whole{.name = summary_name,
                     .entry = sheet.tests.back().entry,
                     .status = Status::passed,
                     .verdict = Verdict::ok};

    const auto unjudged = std::ranges::find_if(
        sheet.tests, [](const TestResult& result) { return result.counts && !judged(result); });
    if (unjudged != sheet.tests.end()) {
        whole.verdict = sheet.complete ? unjudged->verdict.value_or(Verdict::build_error) : unjudged->verdict;
        whole.status = whole.verdict == Verdict::build_error ? Status::failed : unjudged->status;
        whole.message = sheet.reviews.empty() ? unjudged->message : std::exchange(sheet.reviews, {}).front();
        kept.actual = whole.verdict == Verdict::build_error ? "CE" : "?";
    } else if (!inspector.breaches.empty()) {
        whole.status = Status::failed;
        whole.verdict = Verdict::wrong_answer;
        whole.message =
            inspector.breaches.front() + (inspector.breaches.size() > 1
                                              ? fmt::format("; and {} more", inspector.breaches.size() - 1)
                                              : "");
    }
    sheet.grade.score = sheet.grade.raw_score = unjudged == sheet.tests.end()
                                                    ? std::optional(std::round(inspector.score() * 100) / 100)
                                                    : std::nullopt;
    if (!whole.message.empty()) {
        sheet.notes.insert(sheet.notes.begin(), whole.message);
    }
    kept.status = whole.status;
    sheet.promise = std::move(kept);
    sheet.tests.push_back(std::move(whole));
}

} // namespace usbox

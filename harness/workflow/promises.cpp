#include "harness/workflow/promises.hpp"

#include "harness/score/sheet.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

constexpr const char* summary_name = "promise";

// Nothing for a case that did not run.
std::optional<PackageVerdict> package_verdict(const TestEvidence& result) {
    if (!result.verdict || result.verdict == Verdict::build_error ||
        result.verdict == Verdict::harness_error) {
        return std::nullopt;
    }
    if (result.verdict == Verdict::ok) {
        return PackageVerdict::accepted;
    }
    if (result.verdict == Verdict::wrong_answer) {
        return PackageVerdict::wrong_answer;
    }
    return is_time_limit(result.verdict) ? PackageVerdict::time_limit : PackageVerdict::run_time_error;
}

std::string listed(const PackageVerdicts& verdicts, std::string_view separator) {
    std::vector<std::string_view> words;
    for (const PackageVerdict verdict : verdicts) {
        words.push_back(name_of(verdict));
    }
    return fmt::format("{}", fmt::join(words, separator));
}

std::string promised_by(const Example& example) {
    const Promise& first = example.promises.front();
    if (first.partial) {
        return "partial";
    }
    if (first.required != any_package_verdict) {
        return listed(first.required, "/");
    }
    if (first.permitted != any_package_verdict) {
        return listed(first.permitted, "/");
    }
    return "custom";
}

// The evidence as it would be had each case been ended at the limit.
Evidence at_time_limit(Evidence evidence, Duration limit) {
    for (TestEvidence& result : evidence.tests) {
        if (package_verdict(result) && !is_time_limit(result.verdict) && result.usage.cpu > limit) {
            result.status = Status::failed;
            result.verdict = Verdict::cpu_limit;
            result.message =
                to_string(Cause(Violation{.limit = Limit::cpu, .allowed = limit, .used = result.usage.cpu}));
        }
    }
    return evidence;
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

bool was_ended_at_a_limit(const Promise& promise, const Evidence& as_run) {
    return std::ranges::any_of(as_run.tests, [&](const TestEvidence& result) {
        return is_time_limit(result.verdict) && promise.covers(result.name);
    });
}

// Holds one example to its promises.
class Inspection {
public:
    Inspection(const Package& package, Duration time_limit, Evidence as_run)
        : package_(package), limit_(time_limit), as_run_(std::move(as_run)) {
        Evidence at_limit = at_time_limit(as_run_, limit_);
        score_ = score(package.suite.rubric, at_limit);
        sheet_ = make_sheet(std::move(at_limit), score_);
        // From here on, a result fails only by breaking a promise.
        for (TestResult& result : sheet_.tests) {
            if (package_verdict(result)) {
                result.status = Status::passed;
            }
        }
    }

    void check(const Promise& promise) {
        const bool has_required_verdict = check_cases(promise);
        check_score(promise);
        check_margins(promise, has_required_verdict && !was_ended_at_a_limit(promise, as_run_));
    }

    Sheet conclude(const Example& example) && {
        PromiseKept kept{.promised = promised_by(example), .actual = actual_verdicts(), .time_limit = limit_};
        if (!was_ended_at_a_limit({}, as_run_)) {
            kept.slowest = slowest_finished({}, as_run_);
        }
        TestEvidence whole{.name = summary_name,
                           .entry = sheet_.tests.back().entry,
                           .status = Status::passed,
                           .verdict = Verdict::ok};
        const auto unjudged = std::ranges::find_if(
            sheet_.tests, [](const TestResult& result) { return result.counts && !package_verdict(result); });
        if (unjudged != sheet_.tests.end()) {
            describe_unjudged(*unjudged, whole);
            kept.actual = whole.verdict == Verdict::build_error ? "CE" : "?";
            sheet_.grade.score.reset();
        } else {
            describe_breaches(whole);
            sheet_.grade.score = std::round(whole_score().score * 100) / 100;
        }
        sheet_.grade.raw_score = sheet_.grade.score;

        sheet_.findings.release();
        if (!whole.message.empty()) {
            sheet_.findings.note(Finding::Kind::promise, whole.message);
        }
        for (const std::string& warning : warnings_) {
            sheet_.findings.note(Finding::Kind::promise, warning);
        }
        kept.status = whole.status;
        sheet_.promise = std::move(kept);
        sheet_.tests.push_back({std::move(whole)});
        return std::move(sheet_);
    }

private:
    [[nodiscard]] const GroupScore& whole_score() const { return score_.groups.at(""); }

    // Returns whether some case has a verdict that the promise requires.
    bool check_cases(const Promise& promise) {
        bool has_required_verdict = false;
        bool has_message = promise.message.empty();
        for (TestResult& result : sheet_.tests) {
            const auto verdict = package_verdict(result);
            if (!verdict || !promise.covers(result.name)) {
                continue;
            }
            has_required_verdict = has_required_verdict || promise.required.contains(*verdict);
            has_message = has_message || result.staff_message.find(promise.message) != std::string::npos;
            if (!promise.permitted.contains(*verdict) && result.status != Status::failed) {
                result.status = Status::failed;
                breaches_.push_back(fmt::format("{} is {}: {}", visible_line(result.name), name_of(*verdict),
                                                result.message));
            }
        }
        const std::string where = promise.cases.empty() ? "" : " in " + visible_line(promise.cases.front());
        if (!has_required_verdict) {
            breaches_.push_back(fmt::format("no case{} is {}", where, listed(promise.required, " or ")));
        }
        if (!has_message) {
            breaches_.push_back(fmt::format("no judge's message{} has {}", where, quote(promise.message)));
        }
        return has_required_verdict;
    }

    void check_score(const Promise& promise) {
        constexpr double slack = 1e-6;
        if (promise.partial && !whole_score().passed) {
            breaches_.emplace_back("it is not accepted");
        } else if (promise.partial && whole_score().score > sheet_.grade.max_score - slack) {
            breaches_.emplace_back("it has the full score");
        }
        if (!promise.score) {
            return;
        }
        const auto [least, most] = *promise.score;
        for (const auto& [name, group] : score_.groups) {
            const bool is_outside = group.score < least - slack || group.score > most + slack;
            if (is_outside && is_about_group(promise, name)) {
                breaches_.push_back(fmt::format("the score{} is {:g}, not from {:g} to {:g}",
                                                name.empty() ? "" : " of " + visible_line(name), group.score,
                                                least, most));
            }
        }
    }

    void check_margins(const Promise& promise, bool all_finished) {
        const Timing& timing = package_.timing;
        const auto slowest = slowest_finished(promise, as_run_);
        if (!slowest) {
            return;
        }
        if (promise.bounds_above && all_finished && *slowest < limit_ * timing.above) {
            // The legacy tools only warn about a margin.
            std::vector<std::string>& list = package_.is_legacy ? warnings_ : breaches_;
            list.push_back(fmt::format("it takes {}, less than {:g} times the limit", to_string(*slowest),
                                       timing.above));
        }
        const bool is_too_close = *slowest <= limit_ && *slowest * timing.below > limit_;
        if (promise.bounds_below && is_too_close && !package_.is_legacy) {
            breaches_.push_back(fmt::format("it takes {}, and the limit is less than {:g} times that",
                                            to_string(*slowest), timing.below));
        }
    }

    [[nodiscard]] std::string actual_verdicts() const {
        PackageVerdicts seen;
        for (const TestResult& result : sheet_.tests) {
            if (const auto verdict = package_verdict(result);
                verdict && verdict != PackageVerdict::accepted) {
                seen.insert(*verdict);
            }
        }
        std::string text = seen.empty() ? "AC" : listed(seen, "+");
        if (package_.is_scoring) {
            text += fmt::format(" {:g}", whole_score().score);
        }
        return text;
    }

    void describe_unjudged(const TestResult& first, TestEvidence& whole) const {
        whole.verdict = first.verdict;
        // A finished run skips a case only if the example's files make no program.
        if (sheet_.complete && !first.verdict) {
            whole.verdict = Verdict::build_error;
        }
        whole.status = whole.verdict == Verdict::build_error ? Status::failed : first.status;
        whole.message = sheet_.findings.holds_grade() ? sheet_.findings.reviews().front() : first.message;
    }

    void describe_breaches(TestEvidence& whole) const {
        if (breaches_.empty()) {
            return;
        }
        whole.status = Status::failed;
        whole.verdict = Verdict::wrong_answer;
        whole.message = breaches_.front();
        if (breaches_.size() > 1) {
            whole.message += fmt::format("; and {} more", breaches_.size() - 1);
        }
    }

    const Package& package_;
    Duration limit_;
    Evidence as_run_;
    Score score_;
    Sheet sheet_;
    std::vector<std::string> breaches_;
    std::vector<std::string> warnings_;
};

Sheet sheet_of_skipped(const Example& example, const Evidence& evidence) {
    const TestEvidence whole{
        .name = summary_name, .counts = false, .message = evidence.findings.notes().at(0)};
    return {.id = evidence.id,
            .findings = evidence.findings,
            .tests = {{whole}},
            .promise = PromiseKept{.promised = promised_by(example), .actual = "-"}};
}

} // namespace

std::optional<Duration> slowest_finished(const Promise& promise, const Evidence& evidence) {
    std::optional<Duration> slowest;
    for (const TestEvidence& result : evidence.tests) {
        const bool was_ended = is_time_limit(result.verdict) && result.exit != Exit(Exited{0});
        if (package_verdict(result) && !was_ended && promise.covers(result.name)) {
            slowest = std::max(slowest, std::optional(result.usage.cpu));
        }
    }
    return slowest;
}

Sheet hold_to_promises(const Package& package, const Example& example, Duration time_limit,
                       Evidence evidence) {
    if (evidence.tests.empty()) {
        return sheet_of_skipped(example, evidence);
    }
    Inspection inspection(package, time_limit, std::move(evidence));
    for (const Promise& promise : example.promises) {
        inspection.check(promise);
    }
    return std::move(inspection).conclude(example);
}

} // namespace usbox

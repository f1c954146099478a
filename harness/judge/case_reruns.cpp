#include "harness/judge/case_reruns.hpp"

#include "harness/judge/framework_words.hpp"
#include "harness/judge/reported_cases.hpp"

#include <algorithm>
#include <deque>

namespace usbox {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_in_a_run = 400; // GoogleTest's filter must fit in one variable.
constexpr std::size_t parts_after_timeout = 64;

// A fault of ours kept it from its end, so it says nothing of any case.
bool was_lost(const FrameworkRun& run) {
    return !run.was_reached && !run.fault.empty();
}

class Reruns {
public:
    Reruns(const Entry& entry, const Framework& framework, CaseResults& results)
        : report_(*entry.report), framework_(framework), results_(results) {}

    // Returns whether load may have decided a result.
    bool follow(const FrameworkRun& first, Names missing) {
        if (first.is_sound()) {
            enqueue(missing, 1);
        } else {
            split(first, std::move(missing));
        }
        while (!pending_.empty()) {
            Names cases = std::move(pending_.front());
            pending_.pop_front();
            run_part(std::move(cases));
        }
        if (has_split_) {
            run_the_rest_together();
        }
        return is_doubtful_;
    }

    void retell_open_cases() {
        Names open = results_.open_cases_to_retell();
        open.resize(std::min(open.size(), most_in_a_run));
        if (!open.empty()) {
            results_.retell(rerun(open, groups_of(open)));
        }
    }

private:
    [[nodiscard]] FrameworkRun rerun(const Names& cases, std::set<std::string> groups) const {
        FrameworkRun run = framework_.rerun({cases, std::move(groups)});
        // A run that broke does not show which cases it ran.
        if (run.is_sound() || run.was_steered || can_be_steered_) {
            run.asked_for = cases;
        }
        return run;
    }

    void run_part(Names cases) {
        const FrameworkRun run = rerun(cases, groups_of(cases));
        if (run.is_sound()) {
            const Names rest = results_.take(run, cases);
            if (rest.size() < cases.size()) {
                enqueue(rest, 1);
                return;
            }
        }
        const bool has_failed_set_up =
            groups_of(cases).size() <= 1 && std::ranges::any_of(run.cases, is_outside);
        if (cases.size() == 1 || has_failed_set_up || was_lost(run)) {
            blame(run, cases,
                  cases.size() == 1 && !ran_a_listed_case(run) ? Company::alone : Company::others);
        } else {
            split(run, std::move(cases));
        }
    }

    void split(const FrameworkRun& run, Names cases) {
        if (!has_split_) {
            has_split_ = true;
            cases = those_that_load(cases);
        }
        enqueue(cases, is_time_limit(run.result.verdict) ? parts_after_timeout : 2);
    }

    void enqueue(const Names& cases, std::size_t parts) {
        const std::size_t size = std::min((cases.size() + parts - 1) / parts, most_in_a_run);
        for (std::size_t start = 0; start < cases.size(); start += size) {
            const auto part = std::span(cases).subspan(start, std::min(size, cases.size() - start));
            pending_.emplace_back(part.begin(), part.end());
        }
    }

    // Fails the others.
    Names those_that_load(const Names& cases) {
        const FrameworkRun whole = load(cases);
        // A framework that runs cases when it is asked for none cannot be steered.
        if (ran_a_listed_case(whole)) {
            blame(whole, results_.take(whole, cases), Company::others);
            return {};
        }
        if (whole.is_sound()) {
            return cases;
        }
        std::map<std::string_view, Names> modules;
        for (const std::string& name : cases) {
            modules[module_of(group_of(name))].push_back(name);
        }
        if (modules.size() == 1) {
            blame(whole, cases, Company::loading);
            return {};
        }
        Names loaded;
        for (const auto& [module, own] : modules) {
            if (const FrameworkRun run = load(own); run.is_sound()) {
                loaded.insert(loaded.end(), own.begin(), own.end());
            } else {
                blame(run, own, Company::loading);
            }
        }
        return loaded;
    }

    FrameworkRun load(const Names& cases) {
        FrameworkRun run = rerun({}, groups_of(cases));
        can_be_steered_ = can_be_steered_ || (run.is_sound() && !ran_a_listed_case(run));
        return run;
    }

    void run_the_rest_together() {
        Names rest = report_.cases;
        std::erase_if(rest, [&](const std::string& name) { return blamed_.contains(name); });
        if (rest.size() < 2 || rest.size() > most_in_a_run) {
            return;
        }
        const FrameworkRun run = rerun(rest, groups_of(rest));
        if (run.is_sound()) {
            results_.take(run, rest);
        } else {
            results_.blame_no_case(run, rest);
            is_doubtful_ = is_doubtful_ || run.is_doubtful;
        }
    }

    void blame(const FrameworkRun& run, const Names& cases, Company company) {
        if (cases.empty()) {
            return;
        }
        results_.blame(run, cases, company);
        blamed_.insert(cases.begin(), cases.end());
        is_doubtful_ = is_doubtful_ || run.is_doubtful;
    }

    [[nodiscard]] bool ran_a_listed_case(const FrameworkRun& run) const {
        return std::ranges::any_of(choose_cases(run.cases, report_.cases), &UnitCase::was_run);
    }

    // Empty if it is not known.
    [[nodiscard]] std::string_view group_of(const std::string& name) const {
        const auto known = report_.reference.find(name);
        return known == report_.reference.end() ? std::string_view() : known->second.traits->group;
    }

    [[nodiscard]] std::set<std::string> groups_of(const Names& cases) const {
        std::set<std::string> groups;
        for (const std::string& name : cases) {
            groups.emplace(group_of(name));
        }
        if (groups.contains("")) {
            groups.clear();
        }
        return groups;
    }

    const UnitReport& report_;
    const Framework& framework_;
    CaseResults& results_;
    std::deque<Names> pending_;
    std::set<std::string> blamed_;
    bool can_be_steered_ = false;
    bool has_split_ = false;
    bool is_doubtful_ = false;
};

} // namespace

Trial judge_cases(const Entry& entry, const FrameworkRun& first, const Framework& framework) {
    const Names& listed = entry.report->cases;
    CaseResults results(entry, framework.may_have_secrets);
    Names missing = listed;
    const bool names_cases =
        first.is_sound() && (!listed.empty() || std::ranges::any_of(first.cases, &UnitCase::was_run));
    if (names_cases) {
        missing = results.take(first, listed);
    }
    const bool is_whole = names_cases && missing.empty();
    const bool can_rerun = listed.size() > 1 && first.was_reached && framework.rerun;
    Trial trial;
    if (can_rerun) {
        Reruns reruns(entry, framework, results);
        if (!is_whole) {
            trial.is_doubtful = reruns.follow(first, std::move(missing));
        }
        reruns.retell_open_cases();
    } else if (!is_whole) {
        results.blame(first, missing, Company::others);
        trial.is_doubtful = first.is_doubtful;
    }
    trial.results = std::move(results).finish();
    const bool fell_short = std::ranges::any_of(trial.results, &TestEvidence::falls_short);
    trial.is_doubtful = trial.is_doubtful && fell_short;
    return trial;
}

} // namespace usbox

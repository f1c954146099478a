#include "harness/judge/case_reruns.hpp"

#include "harness/judge/framework_words.hpp"
#include "harness/judge/reported_cases.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace usbox {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_in_a_run = 400; // GoogleTest's filter must fit in one variable.
constexpr std::size_t parts_after_timeout = 64;
constexpr std::size_t timeouts_in_full = 3;

bool was_run(const UnitCase& unit) {
    return unit.state != UnitCase::State::skipped && unit.state != UnitCase::State::missing;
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

private:
    void run_part(Names cases) {
        const FrameworkRun run = framework_.rerun({cases, groups_of(cases), time_share_for(cases)});
        if (is_time_limit(run.result.verdict)) {
            ++timeouts_;
        }
        if (run.is_sound()) {
            const Names rest = results_.take(run, cases);
            if (rest.size() < cases.size()) {
                enqueue(rest, 1);
                return;
            }
        }
        const bool has_failed_set_up =
            groups_of(cases).size() <= 1 && std::ranges::any_of(run.cases, is_outside);
        if (cases.size() == 1 || has_failed_set_up) {
            blame(run, cases, !ran_a_listed_case(run));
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
            blame(whole, results_.take(whole, cases), false);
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
            blame(whole, cases, false);
            return {};
        }
        Names loaded;
        for (const auto& [module, own] : modules) {
            if (const FrameworkRun run = load(own); run.is_sound()) {
                loaded.insert(loaded.end(), own.begin(), own.end());
            } else {
                blame(run, own, false);
            }
        }
        return loaded;
    }

    FrameworkRun load(const Names& cases) {
        FrameworkRun run = framework_.rerun({.groups = groups_of(cases)});
        if (run.is_sound()) {
            loading_time_ = std::max(loading_time_, run.result.usage.wall);
        }
        return run;
    }

    void run_the_rest_together() {
        Names rest = report_.cases;
        std::erase_if(rest, [&](const std::string& name) { return blamed_.contains(name); });
        if (rest.size() < 2 || rest.size() > most_in_a_run) {
            return;
        }
        const FrameworkRun run = framework_.rerun({rest, groups_of(rest)});
        if (run.is_sound()) {
            results_.take(run, rest);
        } else {
            results_.blame_no_case(run);
            is_doubtful_ = is_doubtful_ || run.is_doubtful;
        }
    }

    void blame(const FrameworkRun& run, const Names& cases, bool were_apart) {
        if (cases.empty()) {
            return;
        }
        results_.blame(run, cases, were_apart);
        blamed_.insert(cases.begin(), cases.end());
        is_doubtful_ = is_doubtful_ || run.is_doubtful;
    }

    [[nodiscard]] bool ran_a_listed_case(const FrameworkRun& run) const {
        return std::ranges::any_of(choose_cases(run.cases, report_.cases), was_run);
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

    [[nodiscard]] double time_share_for(const Names& cases) const {
        if (timeouts_ < timeouts_in_full || !framework_.time_limit) {
            return 1;
        }
        Duration needed = 2 * loading_time_;
        for (const std::string& name : cases) {
            const auto known = report_.reference.find(name);
            if (known == report_.reference.end()) {
                return 1;
            }
            needed += 20 * known->second.time;
        }
        const double hundredths =
            std::ceil(std::chrono::duration<double>(needed) * 100 / *framework_.time_limit);
        return std::min(0.1 + (hundredths / 100), 1.0);
    }

    const UnitReport& report_;
    const Framework& framework_;
    CaseResults& results_;
    std::deque<Names> pending_;
    std::set<std::string> blamed_;
    Duration loading_time_{};
    std::size_t timeouts_ = 0;
    bool has_split_ = false;
    bool is_doubtful_ = false;
};

} // namespace

Trial judge_cases(const Entry& entry, const FrameworkRun& first, const Framework& framework) {
    const Names& listed = entry.report->cases;
    CaseResults results(entry, framework.may_have_secrets);
    Names missing = listed;
    const bool names_cases =
        first.is_sound() && (!listed.empty() || std::ranges::any_of(first.cases, was_run));
    if (names_cases) {
        missing = results.take(first, listed);
    }
    if (names_cases && missing.empty()) {
        return {std::move(results).finish()};
    }
    Trial trial;
    if (listed.size() > 1 && first.was_reached && framework.rerun) {
        trial.is_doubtful = Reruns(entry, framework, results).follow(first, std::move(missing));
    } else {
        results.blame(first, missing, false);
        trial.is_doubtful = first.is_doubtful;
    }
    trial.results = std::move(results).finish();
    const bool fell_short = std::ranges::any_of(trial.results, &TestEvidence::falls_short);
    trial.is_doubtful = trial.is_doubtful && fell_short;
    return trial;
}

} // namespace usbox

#include "harness/grading/score_tree.hpp"

#include "harness/model/exact.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

struct Tally {
    bool passed = true;
    bool flawless = true;
    Exact score;
    std::vector<std::pair<TestResult*, Exact>> shares;

    // Keeps the shares' proportions, or makes them equal if they are all nothing.
    void scale_to(const Exact& total) {
        for (auto& [result, share] : shares) {
            share = score > 0 ? Exact(share * total / score) : Exact(total / shares.size());
        }
        score = total;
    }
};

class Scorer {
public:
    // With `perfect`, every case is taken to have its full score.
    Scorer(std::span<TestResult> results, bool perfect) : perfect_(perfect) {
        for (TestResult& result : results) {
            results_[result.name] = &result;
        }
    }

    Tally score(const ScoreGroup& group) {
        Tally tally = group.parts.empty() ? score_case(group) : score_parts(group);
        if (group.most && perfect_) {
            tally.scale_to(exact(*group.most));
        } else if (group.most && tally.score > exact(*group.most) + Exact(1, 1'000'000)) {
            for (const auto& [result, share] : tally.shares) {
                result->status = Status::error;
                result->verdict = Verdict::harness_error;
                result->message = fmt::format("the judge's scores come to {}, where the most is {}",
                                              rounded(tally.score), rounded(*group.most));
            }
        }
        flawless_[group.name] = tally.flawless;
        groups[group.name] = {.passed = tally.passed, .score = tally.score.get_d()};
        return tally;
    }

    std::map<std::string, GroupResult> groups;

private:
    Tally score_case(const ScoreGroup& leaf) {
        const auto found = results_.find(leaf.name);
        if (found == results_.end()) {
            return {};
        }
        TestResult* result = found->second;
        const bool passed = perfect_ || result->verdict == Verdict::ok;
        Exact points = exact(passed ? leaf.accepted : leaf.rejected);
        if (passed && !perfect_ && result->credit) {
            points = exact(result->credit->value) * (result->credit->is_fraction ? points : 1);
        }
        return {.passed = passed, .flawless = passed, .score = points, .shares = {{result, points}}};
    }

    Tally score_parts(const ScoreGroup& group) {
        Tally whole;
        std::vector<Exact> scores;
        bool any_passed = false;
        bool stopped = false;
        for (const ScoreGroup& part : group.parts) {
            Tally tally = score(part);
            if (part.is_ignored || stopped || tally.shares.empty()) {
                tally.scale_to(0);
            } else {
                scores.push_back(tally.score);
                any_passed = any_passed || tally.passed;
                whole.flawless = whole.flawless && tally.flawless;
                whole.passed = whole.passed && tally.passed;
                stopped = group.stops_at_failure && !tally.passed;
            }
            whole.score += tally.score;
            whole.shares.insert(whole.shares.end(), tally.shares.begin(), tally.shares.end());
        }
        using Passes = ScoreGroup::Passes;
        const bool allowed =
            std::ranges::all_of(group.needs, [&](const std::string& need) { return flawless_[need]; });
        whole.flawless = whole.flawless && allowed;
        whole.passed = allowed && (whole.passed || group.passes == Passes::always ||
                                   (group.passes == Passes::if_any_does && any_passed));
        whole.scale_to(whole.passed && !scores.empty() ? aggregate(group.aggregate, scores, whole.score)
                                                       : Exact(0));
        return whole;
    }

    static Exact aggregate(ScoreGroup::Aggregate how, const std::vector<Exact>& scores, const Exact& sum) {
        switch (how) {
        case ScoreGroup::Aggregate::mean:
            return sum / scores.size();
        case ScoreGroup::Aggregate::min:
            return *std::ranges::min_element(scores, std::less<>());
        case ScoreGroup::Aggregate::max:
            return *std::ranges::max_element(scores, std::less<>());
        case ScoreGroup::Aggregate::sum:
            break;
        }
        return sum;
    }

    bool perfect_;
    std::map<std::string, TestResult*> results_;
    std::map<std::string, bool> flawless_;
};

} // namespace

std::map<std::string, GroupResult> award_by_groups(const ScoreGroup& tree, std::span<TestResult> results) {
    for (const auto& [result, share] : Scorer(results, true).score(tree).shares) {
        result->max_points = to_points(share);
    }
    Scorer scorer(results, false);
    for (const auto& [result, share] : scorer.score(tree).shares) {
        result->points = to_points(share);
    }
    return std::move(scorer.groups);
}

} // namespace usbox

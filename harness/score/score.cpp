#include "harness/score/score.hpp"

#include "harness/model/exact.hpp"
#include "harness/score/counting.hpp"
#include "harness/text/glob.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace usbox {
namespace {

using Aggregate = Rubric::Aggregate;
using Passes = Rubric::Passes;

// What one node comes to.
struct Tally {
    bool passed = true;
    bool flawless = true; // Every case beneath it passed.
    Exact score;
    Exact least_share = 1; // Of its own points, that any result beneath it earned.
    std::vector<std::size_t> results;
};

// The parts of one group that have been scored so far.
struct GroupTally {
    Tally whole;
    std::size_t parts = 0; // Those that count.
    Exact least;
    Exact greatest;
    bool any_passed = false;
    bool has_stopped = false;
};

// Finds results by their entry or by their name.
class ResultIndex {
public:
    explicit ResultIndex(const Evidence& evidence) : evidence_(evidence) {
        for (std::size_t index = 0; index < evidence.tests.size(); ++index) {
            if (evidence.tests[index].counts) {
                by_entry_[evidence.tests[index].entry].push_back(index);
            }
        }
    }

    // Those that count.
    const std::vector<std::size_t>& of_entry(std::size_t entry) { return by_entry_[entry]; }

    std::optional<std::size_t> named(std::string_view name) {
        // Only a package's rubric names its cases, so a large suite need not pay for this.
        if (by_name_.empty()) {
            for (std::size_t index = 0; index < evidence_.tests.size(); ++index) {
                by_name_[evidence_.tests[index].name] = index;
            }
        }
        const auto found = by_name_.find(name);
        if (found == by_name_.end()) {
            return std::nullopt;
        }
        return found->second;
    }

private:
    const Evidence& evidence_;
    std::unordered_map<std::size_t, std::vector<std::size_t>> by_entry_;
    std::unordered_map<std::string_view, std::size_t> by_name_;
};

Points weight_of(const TestEvidence& result) {
    constexpr Points one{.numerator = 1};
    return result.traits ? result.traits->weight.value_or(one) : one;
}

// The results of one entry that count.
struct EntrySize {
    std::size_t count = 0;
    Exact weight; // Zero unless a test framework weighs some of them.
};

EntrySize size_of(const Evidence& evidence, std::span<const std::size_t> results) {
    const auto has_weight = [&](std::size_t result) {
        const TestEvidence& test = evidence.tests[result];
        return test.traits && test.traits->weight;
    };
    EntrySize size{.count = results.size()};
    if (std::ranges::any_of(results, has_weight)) {
        for (const std::size_t result : results) {
            size.weight += exact(weight_of(evidence.tests[result]));
        }
    }
    return size;
}

Points worth_of(const Rubric& node, const TestEvidence& result, const EntrySize& size) {
    const EntryPoints& entry = *node.entry;
    if (entry.total && size.weight > 0) {
        return to_points(exact(*entry.total) * exact(weight_of(result)) / size.weight);
    }
    if (entry.total) {
        return entry.total->shared_by(entry.shares.value_or(size.count));
    }
    for (const PatternPoints& rule : entry.by_pattern) {
        const std::string case_name = result.name.substr(std::min(node.name.size() + 1, result.name.size()));
        if (names_case(rule.pattern, case_name)) {
            return rule.points;
        }
    }
    return weight_of(result);
}

Exact earned_with(const Credit& credit, Points worth) {
    if (credit.is_fraction) {
        return exact(credit.value) * exact(worth);
    }
    return exact(credit.value);
}

// Why the score that a judge gave a case that passed, or the lack of one, cannot stand.
std::optional<std::string> fault_in(const std::optional<Credit>& credit, Rubric::Credits rule) {
    const bool is_in_points = credit && !credit->is_fraction;
    if (rule == Rubric::Credits::required && !is_in_points) {
        return "the validator wrote no score.txt for a case whose group has no max_score; have it write one, "
               "or set max_score";
    }
    if (rule == Rubric::Credits::refused && credit) {
        return "the validator gave a score to a case of a pass-fail group; have it give none, or set "
               "score_aggregation to sum or min";
    }
    return std::nullopt;
}

bool passes(const Rubric& group, const GroupTally& tally) {
    return tally.whole.passed || group.passes == Passes::always ||
           (group.passes == Passes::if_any_does && tally.any_passed);
}

// One walk of the tree, which fills in one member of each award.
class Scorer {
public:
    enum class Pass : std::uint8_t { maximum, earned };

    Scorer(Pass pass, const Evidence& evidence, ResultIndex& index, Score& score)
        : pass_(pass), evidence_(evidence), index_(index), score_(score) {}

    Tally score_node(const Rubric& node) {
        if (node.entry) {
            return score_entry(node);
        }
        Tally tally = node.parts.empty() ? score_named_case(node) : score_group(node);
        if (node.most) {
            apply_bound(*node.most, tally);
        }
        flawless_[node.name] = tally.flawless;
        score_.groups[node.name] = {.passed = tally.passed, .score = tally.score.get_d()};
        return tally;
    }

private:
    Points& points_of(std::size_t result) {
        Award& award = score_.awards[result];
        return pass_ == Pass::maximum ? award.max_points : award.points;
    }

    // Keeps the results' proportions, or makes them equal if none has any points.
    void scale_to(const Exact& total, Tally& tally) {
        if (total == tally.score) {
            return;
        }
        for (const std::size_t result : tally.results) {
            if (tally.score > 0) {
                points_of(result) = to_points(exact(points_of(result)) * total / tally.score);
            } else {
                points_of(result) = to_points(total / tally.results.size());
            }
        }
        tally.score = total;
    }

    void apply_bound(Points most, Tally& tally) {
        if (pass_ == Pass::maximum) {
            scale_to(exact(most), tally);
            return;
        }
        // A judge can only round a share such as a third.
        if (tally.score > exact(most) + Exact(1, 1'000'000)) {
            for (const std::size_t result : tally.results) {
                score_.faults.try_emplace(result,
                                          fmt::format("the judge's scores come to {}, where the most is {}",
                                                      rounded(tally.score), rounded(most)));
            }
        }
    }

    Tally score_case(std::size_t result, Points accepted, Points rejected, Rubric::Credits credits) {
        const TestEvidence& test = evidence_.tests[result];
        const bool passed = pass_ == Pass::maximum || test.status == Status::passed;
        Tally tally{.passed = passed, .flawless = passed, .least_share = passed ? 1 : 0, .results = {result}};
        points_of(result) = passed ? accepted : rejected;
        const bool takes_credit = passed && pass_ == Pass::earned && credits != Rubric::Credits::ignored;
        if (takes_credit && test.credit) {
            const Exact earned = earned_with(*test.credit, accepted);
            points_of(result) = to_points(earned);
            if (accepted.numerator > 0) {
                tally.least_share = earned / exact(accepted);
            }
        }
        tally.score = exact(points_of(result));
        return tally;
    }

    Tally score_named_case(const Rubric& node) {
        const auto result = index_.named(node.name);
        if (!result) {
            return {};
        }
        const TestEvidence& test = evidence_.tests[*result];
        if (auto fault = fault_in(test.credit, node.credits); fault && test.status == Status::passed) {
            score_.faults[*result] = std::move(*fault);
        }
        return score_case(*result, node.accepted, node.rejected, node.credits);
    }

    Tally score_entry(const Rubric& node) {
        const std::vector<std::size_t>& results = index_.of_entry(node.entry->entry);
        const EntrySize size = size_of(evidence_, results);
        GroupTally group;
        for (const std::size_t result : results) {
            const Points worth = worth_of(node, evidence_.tests[result], size);
            Tally tally = score_case(result, worth, {}, node.credits);
            // A judge may have rounded its score up.
            if (evidence_.tests[result].credit && tally.score > exact(worth)) {
                scale_to(exact(worth), tally);
            }
            add_part(node, std::move(tally), group);
        }
        return conclude(node, std::move(group));
    }

    Tally score_group(const Rubric& node) {
        GroupTally group;
        for (const Rubric& part : node.parts) {
            Tally tally = score_node(part);
            if (part.is_ignored) {
                ignore_part(std::move(tally), group);
            } else {
                add_part(node, std::move(tally), group);
            }
        }
        return conclude(node, std::move(group));
    }

    void ignore_part(Tally part, GroupTally& group) {
        scale_to(0, part);
        group.whole.results.insert(group.whole.results.end(), part.results.begin(), part.results.end());
    }

    void add_part(const Rubric& node, Tally part, GroupTally& group) {
        if (group.has_stopped || part.results.empty()) {
            ignore_part(std::move(part), group);
            return;
        }
        if (group.parts == 0 || part.score < group.least) {
            group.least = part.score;
        }
        if (part.score > group.greatest) {
            group.greatest = part.score;
        }
        ++group.parts;
        group.any_passed = group.any_passed || part.passed;
        group.has_stopped = node.stops_at_failure && !part.passed;

        Tally& whole = group.whole;
        whole.passed = whole.passed && part.passed;
        whole.flawless = whole.flawless && part.flawless;
        whole.score += part.score;
        if (part.least_share < whole.least_share) {
            whole.least_share = part.least_share;
        }
        whole.results.insert(whole.results.end(), part.results.begin(), part.results.end());
    }

    Tally conclude(const Rubric& node, GroupTally group) {
        const bool needs_are_met =
            std::ranges::all_of(node.needs, [&](const std::string& need) { return flawless_[need]; });
        group.whole.passed = needs_are_met && passes(node, group);
        group.whole.flawless = needs_are_met && group.whole.flawless;
        if (group.whole.passed && group.parts > 0) {
            aggregate(node.aggregate, group);
        } else {
            scale_to(0, group.whole);
        }
        return std::move(group.whole);
    }

    void aggregate(Aggregate how, GroupTally& group) {
        Tally& whole = group.whole;
        switch (how) {
        case Aggregate::sum:
            break;
        case Aggregate::mean:
            scale_to(whole.score / group.parts, whole);
            break;
        case Aggregate::min:
            scale_to(group.least, whole);
            break;
        case Aggregate::max:
            scale_to(group.greatest, whole);
            break;
        case Aggregate::least_share:
            give_each(whole.least_share, whole);
            break;
        case Aggregate::all_or_nothing:
            give_each(whole.least_share < 1 ? 0 : 1, whole);
            break;
        }
    }

    // Gives every result the same share of its maximum.
    void give_each(const Exact& share, Tally& tally) {
        tally.score = 0;
        for (const std::size_t result : tally.results) {
            const Exact points = exact(score_.awards[result].max_points) * share;
            points_of(result) = to_points(points);
            tally.score += points;
        }
    }

    Pass pass_;
    const Evidence& evidence_;
    ResultIndex& index_;
    Score& score_;
    std::map<std::string, bool> flawless_;
};

} // namespace

Score score(const Rubric& rubric, const Evidence& evidence, const Marks& marks) {
    Score result{.awards = std::vector<Award>(evidence.tests.size())};
    ResultIndex index(evidence);
    for (const Scorer::Pass pass : {Scorer::Pass::maximum, Scorer::Pass::earned}) {
        Scorer(pass, evidence, index, result).score_node(rubric);
    }
    for (const Rubric& part : rubric.parts) {
        if (part.entry) {
            apply_counting(*part.entry, evidence, result.awards);
        }
    }
    if (!rubric.has_maximum) {
        for (Award& award : result.awards) {
            award.max_points = {};
        }
    }
    for (const auto& [name, award] : marks) {
        if (const auto marked = index.named(name)) {
            result.awards[*marked] = award;
        }
    }
    return result;
}

} // namespace usbox

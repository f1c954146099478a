#include "harness/package/group_settings.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>

#include <fmt/core.h>

namespace usbox {
namespace {

using Aggregate = Rubric::Aggregate;
using Passes = Rubric::Passes;

// Drafts mixed the keys of the two versions, so either file may have any.
constexpr auto group_keys = name_list(
    "on_reject", "grading", "grader_flags", "input_validator_flags", "output_validator_flags", "accept_score",
    "reject_score", "range", "max_score", "score_aggregation", "require_pass", "args", "input_validator_args",
    "output_validator_args", "input_visualizer_args", "output_visualizer_args", "full_feedback", "hint",
    "description", "static_validation_score", "static_validator_args");

constexpr auto score_modes = name_list("sum", "avg", "min", "max");
constexpr auto verdict_modes = name_list("worst_error", "no_errors", "first_error", "always_accept");
constexpr auto other_grader_flags = name_list("ignore_sample", "accept_if_any_accepted");

enum class Aggregation : std::uint8_t { pass_fail, sum, min };
constexpr auto aggregation_names = name_list("pass-fail", "sum", "min");

Points read_score(Config& config, const Node& node, std::string_view text) {
    const auto score = parse_points(text);
    if (!score) {
        config.reader().error(
            node, fmt::format("expected a score that is not negative, but found {}", quote(text)));
    }
    return score.value_or(Points{});
}

std::vector<std::string> read_grader_flags(Config& config, const Node& node) {
    std::vector<std::string> flags = config.words(&node);
    for (const std::string& flag : flags) {
        const auto is_in = [&](Words known) { return std::ranges::count(known, flag) > 0; };
        if (!is_in(score_modes) && !is_in(verdict_modes) && !is_in(other_grader_flags)) {
            config.reader().error(node, fmt::format("unknown grader flag {}", quote(flag)));
        }
    }
    return flags;
}

Aggregation read_aggregation(Config& config, bool is_secret) {
    if (const Node* node = config.find("score_aggregation")) {
        return static_cast<Aggregation>(
            config.reader().choose(*node, "score_aggregation", aggregation_names));
    }
    return is_secret ? Aggregation::sum : Aggregation::pass_fail;
}

Rubric::Credits credits_for(Aggregation aggregation, bool is_bounded) {
    if (aggregation == Aggregation::pass_fail) {
        return Rubric::Credits::refused;
    }
    return is_bounded ? Rubric::Credits::optional : Rubric::Credits::required;
}

} // namespace

void read_settings(Config& config, GroupSettings& settings) {
    Reader& reader = config.reader();
    reader.check_keys(config.root(), group_keys);
    for (const auto& [key, value] : config.root().members) {
        const std::string& name = key->text;
        if (name == "args") {
            settings.arguments = config.words(value);
        } else if (name == "output_validator_args" || name == "output_validator_flags") {
            settings.validator_arguments = config.words(value->is_map() ? value->find("flags") : value);
        } else if (name == "grader_flags") {
            settings.grader_flags = read_grader_flags(config, *value);
        } else if (name == "full_feedback") {
            settings.is_open = reader.flag(*value);
        } else if (name == "on_reject") {
            settings.stops_at_failure = reader.choose(*value, name, name_list("break", "continue")) == 0;
        } else if (name == "accept_score") {
            settings.accepted = read_score(config, *value, value->text);
        } else if (name == "reject_score") {
            settings.rejected = read_score(config, *value, value->text);
        } else if (name == "grading" && value->text != "default") {
            config.refuse(*value, "a custom grader");
        } else if (name == "static_validation_score") {
            config.refuse(*value, "static validation");
        }
    }
}

std::string_view verdict_mode(const GroupSettings& settings) {
    std::string_view mode = verdict_modes.front();
    for (const std::string& flag : settings.grader_flags) {
        if (const auto* const found = std::ranges::find(verdict_modes, flag); found != verdict_modes.end()) {
            mode = *found;
        }
    }
    return mode;
}

void apply_grader_flags(Config& config, const GroupSettings& settings, Rubric& group) {
    group.stops_at_failure = settings.stops_at_failure;
    for (const std::string& flag : settings.grader_flags) {
        if (const auto* const found = std::ranges::find(score_modes, flag); found != score_modes.end()) {
            group.aggregate = static_cast<Aggregate>(found - score_modes.begin());
        } else if (flag == "accept_if_any_accepted") {
            group.passes = Passes::if_any_does;
        }
    }
    if (verdict_mode(settings) == "always_accept") {
        group.passes = Passes::always;
    }
    if (const auto range = config.words(config.find("range"));
        range.size() == 2 && !range[1].ends_with("inf")) {
        group.most = read_score(config, *config.find("range"), range[1]);
    }
}

std::vector<Rubric> take_leaves(Rubric& group) {
    std::vector<Rubric> leaves;
    for (Rubric& part : group.parts) {
        if (part.parts.empty()) {
            leaves.push_back(std::move(part));
        } else {
            std::ranges::move(take_leaves(part), std::back_inserter(leaves));
        }
    }
    return leaves;
}

void apply_aggregation(Config& config, bool has_groups, Rubric& group) {
    const bool is_secret = group.name == "secret";
    const Aggregation aggregation = read_aggregation(config, is_secret);
    const bool is_sum = aggregation == Aggregation::sum;
    const bool is_pass_fail = aggregation == Aggregation::pass_fail;
    group.aggregate = is_sum ? Aggregate::sum : Aggregate::min;
    group.passes = is_pass_fail ? Passes::if_all_do : Passes::always;
    for (const Node* need : config.reader().one_or_list(config.find("require_pass"))) {
        group.needs.push_back(config.reader().text(*need));
    }
    if (const Node* most = config.find("max_score"); most != nullptr && most->text != "unbounded") {
        group.most = read_score(config, *most, most->text);
    } else if (most == nullptr && is_secret) {
        group.most = Points{.numerator = 100};
    } else if (is_pass_fail) {
        config.reader().error(config.root(), "a pass-fail group needs a max_score");
    }
    if (!has_groups || is_pass_fail) {
        group.parts = take_leaves(group);
        for (Rubric& leaf : group.parts) {
            leaf.accepted = group.most.value_or(Points{}).shared_by(is_sum ? group.parts.size() : 1);
            leaf.most = group.most ? std::optional(leaf.accepted) : std::nullopt;
            leaf.credits = credits_for(aggregation, group.most.has_value());
        }
    }
}

bool is_unbounded(const Rubric& node, bool has_custom_scores) {
    if (node.most || node.is_ignored) {
        return false;
    }
    if (node.parts.empty()) {
        return has_custom_scores || node.credits == Rubric::Credits::required;
    }
    return std::ranges::any_of(node.parts,
                               [&](const Rubric& part) { return is_unbounded(part, has_custom_scores); });
}

} // namespace usbox

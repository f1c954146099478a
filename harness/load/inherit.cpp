#include "harness/load/inherit.hpp"

#include "harness/compare/compare.hpp"
#include "harness/model/verdict.hpp"

#include <algorithm>

namespace usbox {
namespace {

constexpr auto ending_keys = name_list("exit_code", "signal");
constexpr auto tolerance_keys = name_list("tolerance", "absolute_tolerance", "relative_tolerance");
constexpr auto checker_keys = name_list("checker", "protocol", "args", "limits");
// The keys that mean as much for a test that runs nothing.
constexpr auto runless_keys =
    name_list("name", "uses", "points", "scoring", "needs", "hidden", "release", "only_in", "description",
              "hint", "manual", "extra", "penalty", "tags", "skip", "known_failure", "retries");

bool is_runless_key(std::string_view key) {
    return std::ranges::count(runless_keys, key) > 0;
}

bool is_about_a_run(const yaml::Member& member) {
    if (member.key->text != "expect") {
        return !is_runless_key(member.key->text);
    }
    const Node* verdict = member.value->find("verdict");
    const bool expects_only_a_build_error = member.value->members.size() == 1 && verdict != nullptr &&
                                            verdict->text == name_of(Verdict::build_error);
    return !expects_only_a_build_error;
}

bool is_mode(const Node& node, CompareMode mode) {
    return ascii_lower(node.text) == name_of(mode);
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the tree owns every node, so none is a temporary
const Node& without(yaml::Tree& tree, const Node& map, Words keys) {
    if (!has_any(&map, keys)) {
        return map;
    }
    return tree.filter(map, [&](std::string_view key) { return std::ranges::count(keys, key) == 0; });
}

// `map`, with `keys` taken out of the map that it has under `outer`.
const Node& without_inner(yaml::Tree& tree, const Node& map, std::string_view outer, Words keys) {
    const Node* inner = map.find(outer);
    if (!has_any(inner, keys)) {
        return map;
    }
    return tree.replace(map, outer, without(tree, *inner, keys));
}

// If `top` says what to run, nothing in `base` may, and that includes its steps.
const Node& yield_launch(yaml::Tree& tree, const Node& base, const Node& top) {
    if (!has_any(&top, launch_keys)) {
        return base;
    }
    const Node& kept = without(tree, base, launch_keys);
    const Node* steps = base.find("steps");
    const auto launches = [](const Node* step) { return has_any(step, launch_keys); };
    if (steps != nullptr && std::ranges::any_of(steps->items, launches)) {
        return without(tree, kept, name_list("steps"));
    }
    return kept;
}

// If `top` says how the program ends, the exit code or signal in `base` no longer holds.
const Node& yield_ending(yaml::Tree& tree, const Node& base, const Node& top) {
    const Node* expect = top.find("expect");
    const Node* verdict = expect != nullptr ? expect->find("verdict") : nullptr;
    const bool ends_abnormally = verdict != nullptr && verdict->text != name_of(Verdict::ok) &&
                                 verdict->text != name_of(Verdict::wrong_answer);
    if (ends_abnormally || has_any(expect, ending_keys)) {
        return without_inner(tree, base, "expect", ending_keys);
    }
    return base;
}

// A checker and a built-in comparison exclude each other, as do a tolerance and any mode but tokens
// and json.
const Node& yield_comparison(yaml::Tree& tree, const Node& base, const Node& top) {
    const Node* inherited = base.find("compare");
    const Node* compare = top.find("compare");
    if (inherited == nullptr || compare == nullptr) {
        return base;
    }
    if (has_any(inherited, checker_keys) != has_any(compare, checker_keys)) {
        return without(tree, base, name_list("compare"));
    }
    const Node* mode = compare->find("mode");
    if (mode != nullptr && !is_mode(*mode, CompareMode::tokens) && !is_mode(*mode, CompareMode::json)) {
        return without_inner(tree, base, "compare", tolerance_keys);
    }
    const Node* inherited_mode = inherited->is_map() ? inherited->find("mode") : inherited;
    const bool inherits_json = inherited_mode != nullptr && is_mode(*inherited_mode, CompareMode::json);
    if (has_any(compare, tolerance_keys) && !inherits_json) {
        return without_inner(tree, base, "compare", name_list("mode"));
    }
    // `compare: exact` is short for `compare: { mode: exact }`, and merges as that.
    if (compare->is_map() && !inherited->is_map()) {
        return tree.replace(base, "compare", tree.map_of("mode", *inherited));
    }
    return base;
}

// A bare mode, as in `compare: exact`, takes the place of the whole comparison but for its replacements,
// which are about the program and hold in any mode. `merged` is a test or a step laid over `base`.
const Node& keep_replacements(yaml::Tree& tree, const Node& base, const Node& merged) {
    const Node* inherited = base.find("compare");
    const Node* compare = merged.find("compare");
    const bool is_bare_mode = compare != nullptr && compare->kind == Node::Kind::text && !compare->blank;
    if (!is_bare_mode || !has_any(inherited, name_list("replace"))) {
        return merged;
    }
    const Node& replacements = tree.map_of("replace", *inherited->find("replace"));
    return tree.replace(merged, "compare", tree.overlay(replacements, tree.map_of("mode", *compare)));
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

} // namespace

bool has_any(const Node* map, Words keys) {
    return map != nullptr &&
           std::ranges::any_of(keys, [&](std::string_view key) { return map->find(key) != nullptr; });
}

const Node& inherit(yaml::Tree& tree, const Node& base, const Node& top) {
    const Node* kept = &yield_launch(tree, base, top);
    kept = &yield_ending(tree, *kept, top);
    kept = &yield_comparison(tree, *kept, top);
    return keep_replacements(tree, base, tree.overlay(*kept, top));
}

const Node& inherit_defaults(yaml::Tree& tree, const Node& defaults, const Node& test) {
    const bool only_builds =
        test.find("uses") != nullptr && std::ranges::none_of(test.members, is_about_a_run);
    if (only_builds && defaults.find("program") != nullptr) {
        return tree.overlay(tree.filter(defaults, is_runless_key), test);
    }
    return inherit(tree, defaults, test);
}

const Node& inherit_step(yaml::Tree& tree, const Node& test, std::span<const Node* const> steps,
                         std::size_t index) {
    const Node& base = tree.filter(test, [&](std::string_view key) {
        if (key == "stdin") {
            return index == 0;
        }
        if (key == "expect") {
            return index + 1 == steps.size();
        }
        return key != "args" || !has_any(steps[index], launch_keys);
    });
    return inherit(tree, base, *steps[index]);
}

} // namespace usbox

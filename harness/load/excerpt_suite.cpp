#include "harness/load/excerpt_suite.hpp"

#include "harness/load/inherit.hpp"
#include "harness/load/load.hpp"
#include "harness/load/yaml_text.hpp"
#include "harness/model/exact.hpp"
#include "harness/suite/gates.hpp"
#include "harness/text/glob.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include <fmt/core.h>
#include <yaml-cpp/binary.h>

namespace usbox {
namespace {

using yaml::Node;

// Owns the nodes that the excerpt adds or changes.
class Nodes {
public:
    const Node* text(std::string value) { return &nodes_.emplace_back(Node{.text = std::move(value)}); }
    Node& list() { return nodes_.emplace_back(Node{.kind = Node::Kind::list}); }
    // A copy of `original`, or else an empty one.
    Node& map(const Node* original = nullptr) {
        const bool is_map = original != nullptr && original->is_map() && !original->blank;
        return nodes_.emplace_back(is_map ? *original : Node{.kind = Node::Kind::map});
    }

    static void remove(Node& map, std::string_view key) {
        std::erase_if(map.members, [&](const yaml::Member& member) { return member.key->text == key; });
    }
    void set(Node& map, const std::string& key, const Node* value) {
        remove(map, key);
        map.members.push_back({.key = text(key), .value = value});
    }

private:
    std::deque<Node> nodes_;
};

std::string milliseconds(const std::optional<Duration>& time) {
    return time ? fmt::format("{}ms", std::chrono::ceil<std::chrono::milliseconds>(*time).count()) : "none";
}

// No limit is the widest.
template <typename Amount>
void widen(std::optional<Amount>& limit, const std::optional<Amount>& other) {
    if (limit && (!other || *other > *limit)) {
        limit = other;
    }
}

// Of those that may be relative, the widest limits that the step has in any of its entry's tests that run.
Limits widest_limits(const Entry& entry, const Step& step, std::span<const Test> tests) {
    std::optional<Limits> widest;
    for (const Test& test : tests) {
        if (reason_for_skip(entry, test.name) != nullptr) {
            continue;
        }
        const Limits own = limits_for(step, test);
        if (!widest) {
            widest = own;
        }
        widen(widest->wall, own.wall);
        widen(widest->cpu, own.cpu);
        widen(widest->memory, own.memory);
    }
    return widest.value_or(step.limits);
}

// What a report's cases are worth, if the reference weighs any, but for those that are skipped or that a
// pattern gives points.
std::map<std::string, double> weighted_points(const Entry& entry) {
    const UnitReport& report = entry.report.value();
    std::map<std::string, double> points;
    bool is_weighted = false;
    double sum = 0;
    for (const std::string& name : report.cases) {
        const auto names_it = [&](const PatternPoints& rule) { return names_case(rule.pattern, name); };
        if (reason_for_skip(entry, entry.name + "/" + name) != nullptr ||
            std::ranges::any_of(report.points_by_pattern, names_it)) {
            continue;
        }
        const auto known = report.reference.find(name);
        const std::optional<Points> weight =
            known != report.reference.end() ? known->second.traits->weight : std::nullopt;
        is_weighted = is_weighted || weight;
        points[name] = weight ? unrounded(*weight) : 1;
        sum += points[name];
    }
    if (!is_weighted || (entry.points && sum == 0)) {
        return {};
    }
    if (entry.points) {
        for (auto& [name, worth] : points) {
            worth *= unrounded(*entry.points) / sum;
        }
    }
    return points;
}

// Only a reference or the command line gives these a meaning.
void remove_staff_keys(Node& map) {
    Nodes::remove(map, "known_failure");
    Nodes::remove(map, "tags");
}

bool mentions(const Node& node, std::string_view text) {
    const auto is_in_member = [&](const yaml::Member& member) {
        return mentions(*member.key, text) || mentions(*member.value, text);
    };
    return node.text.find(text) != std::string::npos || std::ranges::any_of(node.members, is_in_member) ||
           std::ranges::any_of(node.items, [&](const Node* item) { return mentions(*item, text); });
}

template <typename Kind>
bool is_whole(const std::optional<TextExpectation>& text) {
    return text && text->whole && std::holds_alternative<Kind>(*text->whole);
}

class Excerpt {
public:
    Excerpt(const Suite& suite, const std::set<std::size_t>& entries, yaml::Tree& tree, const Node& root)
        : suite_(suite), entries_(entries), tree_(tree), root_(root) {}

    const Node& whole() {
        Node& tests = nodes_.list();
        for (const std::size_t entry : entries_) {
            tests.items.push_back(&test_for(entry));
        }
        Node& whole = nodes_.map();
        nodes_.set(whole, "name", nodes_.text(suite_.name));
        if (const Node* languages = root_.find("languages")) {
            nodes_.set(whole, "languages", languages);
        }
        nodes_.set(whole, "programs", &used_programs());
        nodes_.set(whole, "defaults", &used_defaults(tests));
        nodes_.set(whole, "tests", &tests);
        nodes_.set(whole, "vars", &variables_used_in(whole));
        return whole;
    }

private:
    [[nodiscard]] std::span<const Test> tests_of(std::size_t entry) const {
        return std::ranges::equal_range(suite_.tests, entry, {}, &Test::entry);
    }

    const Node& test_for(std::size_t index) {
        const Entry& entry = suite_.entries[index];
        Node& test = nodes_.map(root_.find("tests")->items.at(index));
        Node& needs = nodes_.list();
        for (const std::size_t need : entry.needs) {
            if (entries_.contains(need)) {
                needs.items.push_back(nodes_.text(suite_.entries[need].name));
            }
        }
        Nodes::remove(test, "needs");
        if (!needs.items.empty()) {
            nodes_.set(test, "needs", &needs);
        }
        remove_staff_keys(test);
        write_skips(index, test);
        if (!entry.calls.empty() && suite_.has_reference) {
            write_values(entry, test);
        }
        if (entry.report) {
            write_cases(entry, test);
        }
        if (entry.has_relative_limits()) {
            write_limits(entry, tests_of(index), test);
        }
        return test;
    }

    // A map in the defaults may name another entry's cases.
    void write_skips(std::size_t entry, Node& test) {
        const Node* all = inherit_defaults(tree_, nodes_.map(root_.find("defaults")), test).find("skip");
        if (all == nullptr || !all->is_map()) {
            return;
        }
        const std::vector<std::string_view> names =
            case_names_of(suite_.entries[entry], tests_of(entry)).value_or(std::vector<std::string_view>{});
        Node& skips = nodes_.map(all);
        std::erase_if(skips.members,
                      [&](const yaml::Member& member) { return !names_any_case(member.key->text, names); });
        nodes_.set(test, "skip", &skips);
    }

    void write_values(const Entry& entry, Node& test) {
        Node& calls = nodes_.list();
        for (const Call& call : entry.calls) {
            Node& written = nodes_.map(test.find("calls")->items.at(calls.items.size()));
            if (call.raises) {
                nodes_.set(written, "raises", nodes_.text(*call.raises));
            }
            if (call.value) {
                const std::vector<unsigned char> bytes(call.value->begin(), call.value->end());
                nodes_.set(written, "encoded", nodes_.text(YAML::EncodeBase64(bytes.data(), bytes.size())));
            }
            calls.items.push_back(&written);
        }
        nodes_.set(test, "calls", &calls);
    }

    void write_cases(const Entry& entry, Node& test) {
        const UnitReport& known = entry.report.value();
        Node& cases = nodes_.list();
        for (const std::string& name : known.cases) {
            cases.items.push_back(nodes_.text(name));
        }
        Node& report = nodes_.map(test.find("report"));
        nodes_.set(report, "cases", &cases);
        nodes_.set(test, "report", &report);

        Node& points = nodes_.map();
        const auto give = [&](const std::string& key, double worth) {
            nodes_.set(points, key, nodes_.text(fmt::format("{:.6f}", worth)));
        };
        // A pattern that matches none of these cases may name another entry's.
        for (const auto& [pattern, worth] : known.points_by_pattern) {
            if (std::ranges::any_of(known.cases, std::bind_front(names_case, pattern))) {
                give(pattern, unrounded(worth));
            }
        }
        for (const auto& [name, worth] : weighted_points(entry)) {
            give(name, worth);
        }
        if (!points.members.empty() || !known.points_by_pattern.empty()) {
            nodes_.set(test, "points", &points);
        }
    }

    void write_limits(const Entry& entry, std::span<const Test> tests, Node& test) {
        const Node* written = test.find("steps") != nullptr ? test.find("steps") : default_for("steps");
        // Steps in the defaults may have yielded to what the test runs.
        if (written == nullptr || written->items.size() != entry.steps.size()) {
            write_limits(entry, entry.steps.front(), tests, test);
            return;
        }
        Node& steps = nodes_.list();
        for (const Step& step : entry.steps) {
            Node& own = nodes_.map(written->items.at(steps.items.size()));
            write_limits(entry, step, tests, own);
            steps.items.push_back(&own);
        }
        nodes_.set(test, "steps", &steps);
    }

    void write_limits(const Entry& entry, const Step& step, std::span<const Test> tests, Node& owner) {
        const Limits resolved = widest_limits(entry, step, tests);
        Node& limits = nodes_.map(owner.find("limits"));
        nodes_.set(limits, "wall", nodes_.text(milliseconds(resolved.wall)));
        nodes_.set(limits, "cpu", nodes_.text(milliseconds(resolved.cpu)));
        if (step.relative.memory) {
            nodes_.set(limits, "memory", nodes_.text(fmt::format("{}B", resolved.memory.value().count)));
        }
        nodes_.set(owner, "limits", &limits);
    }

    [[nodiscard]] const Node* default_for(std::string_view key) const {
        const Node* defaults = root_.find("defaults");
        return defaults != nullptr ? defaults->find(key) : nullptr;
    }

    const Node& used_programs() {
        std::set<std::size_t> used;
        for (const std::size_t entry : entries_) {
            used.merge(suite_.entries[entry].all_programs());
        }
        Node& programs = nodes_.map();
        for (const std::size_t index : used) {
            programs.members.push_back(root_.find("programs")->members.at(index));
        }
        return programs;
    }

    const Node& used_defaults(const Node& tests) {
        Node& defaults = nodes_.map(root_.find("defaults"));
        Nodes::remove(defaults, "needs");
        remove_staff_keys(defaults);
        // Each test has been given those of the patterns that it uses.
        for (const std::string_view key : {"points", "skip"}) {
            if (const Node* by_case = defaults.find(key); by_case != nullptr && by_case->is_map()) {
                Nodes::remove(defaults, key);
            }
        }
        std::vector<const Node*> merged;
        auto test = tests.items.begin();
        for (const std::size_t entry : entries_) {
            add_what_takes_effect(entry, inherit_defaults(tree_, defaults, **test++), merged);
        }
        Node& used = inherited(defaults, merged);
        // Programs take these too.
        if (const Node* mounts = default_for("mounts")) {
            nodes_.set(used, "mounts", mounts);
        }
        // Its being there keeps the other defaults from a test that only builds.
        const auto only_builds = [&](std::size_t entry) { return suite_.entries[entry].steps.empty(); };
        if (default_for("program") != nullptr && used.find("program") == nullptr &&
            std::ranges::any_of(entries_, only_builds)) {
            nodes_.set(used, "program", nodes_.text("none"));
        }
        return used;
    }

    // Adds maps that hold, between them, the keys of `test` that its steps and cases do not replace.
    void add_what_takes_effect(std::size_t entry, const Node& test, std::vector<const Node*>& maps) {
        const Node* steps = test.find("steps");
        if (steps == nullptr) {
            maps.push_back(&without_what_cases_give(entry, test));
            return;
        }
        Node& rest = nodes_.map(&test);
        for (const std::string_view key : step_keys) {
            Nodes::remove(rest, key);
        }
        // The test's verdicts hold for whichever step it stops at.
        if (const Node* verdict = nodes_.map(test.find("expect")).find("verdict")) {
            Node& expect = nodes_.map();
            nodes_.set(expect, "verdict", verdict);
            nodes_.set(rest, "expect", &expect);
        }
        maps.push_back(&rest);
        for (std::size_t index = 0; index < steps->items.size(); ++index) {
            maps.push_back(&without_what_cases_give(entry, inherit_step(tree_, test, steps->items, index)));
        }
    }

    const Node& without_what_cases_give(std::size_t entry, const Node& run) {
        const std::vector<Step>& steps = suite_.entries[entry].steps;
        Node& kept = nodes_.map(&run);
        if (steps.empty() || tests_of(entry).front().data) {
            Nodes::remove(kept, "stdin");
        }
        if (steps.empty() || run.find("expect") == nullptr) {
            return kept;
        }
        const Expectation& last = steps.back().expect;
        Node& expect = nodes_.map(run.find("expect"));
        const auto drop_file = [&](const std::string& key) {
            Node& rest = nodes_.map(expect.find(key));
            Nodes::remove(rest, "file");
            nodes_.set(expect, key, &rest);
        };
        if (is_whole<CaseAnswer>(last.output)) {
            drop_file("stdout");
        }
        if (is_whole<CaseErrors>(last.errors)) {
            drop_file("stderr");
        }
        const bool cases_give_exit_code =
            last.exit_code_file && std::holds_alternative<CaseExitCode>(*last.exit_code_file);
        if (cases_give_exit_code && nodes_.map(expect.find("exit_code")).find("file") != nullptr) {
            Nodes::remove(expect, "exit_code");
        }
        nodes_.set(kept, "expect", &expect);
        return kept;
    }

    // The members of `base` that at least one of `merged` has inherited. Inheriting shares nodes.
    Node& inherited(const Node& base, std::span<const Node* const> merged) {
        Node& kept = nodes_.map();
        for (const yaml::Member& member : base.members) {
            std::vector<const Node*> values;
            for (const Node* map : merged) {
                if (const Node* value = map->find(member.key->text)) {
                    values.push_back(value);
                }
            }
            // `compare: exact` merges with a map, as its mode.
            const auto is_the_same = [&](const Node* value) {
                return value == member.value || value->find("mode") == member.value;
            };
            if (std::ranges::any_of(values, is_the_same)) {
                kept.members.push_back(member);
            } else if (const Node& part = inherited(*member.value, values); !part.members.empty()) {
                kept.members.push_back({.key = member.key, .value = &part});
            }
        }
        return kept;
    }

    // A variable may use those above it, so they are looked at from the last.
    const Node& variables_used_in(const Node& rest) {
        const Node& all = nodes_.map(root_.find("vars"));
        Node& used = nodes_.map();
        for (const yaml::Member& member : std::views::reverse(all.members)) {
            const std::string use = "${" + member.key->text + "}";
            if (mentions(rest, use) || mentions(used, use)) {
                used.members.insert(used.members.begin(), member);
            }
        }
        return used;
    }

    const Suite& suite_;
    const std::set<std::size_t>& entries_;
    yaml::Tree& tree_;
    const Node& root_;
    Nodes nodes_;
};

} // namespace

std::string excerpt_of_suite(const Suite& suite, const std::set<std::size_t>& entries) {
    const std::string source = read_source(suite.file);
    Diagnostics diagnostics(suite.file, source);
    yaml::Tree tree;
    const Node& root = tree.parse(source, diagnostics);
    return yaml::to_text(Excerpt(suite, entries, tree, root).whole());
}

} // namespace usbox

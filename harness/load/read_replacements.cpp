#include "harness/load/read_replacements.hpp"

#include "harness/load/read_expectation.hpp"

#include <optional>
#include <vector>

#include <fmt/core.h>

namespace usbox {
namespace {

std::optional<Replacement> read_replacement(Reader& reader, const Node& node) {
    const std::size_t errors = reader.error_count();
    if (node.is_map()) {
        reader.check_keys(node, name_list("regex", "with"));
    }
    const Node* regex = node.find("regex");
    const Node* with = node.find("with");
    if (regex == nullptr || with == nullptr || regex->blank) {
        if (errors == reader.error_count()) {
            reader.error(node, "expected { regex: PATTERN, with: TEXT }");
        }
        return std::nullopt;
    }
    const std::optional<Pattern> pattern = read_pattern(reader, *regex);
    if (!pattern) {
        return std::nullopt;
    }
    Replacement rule{.pattern = Finder(*pattern), .with = reader.text(*with)};
    if (const std::size_t group = highest_group_in(rule.with); group > rule.pattern.group_count()) {
        reader.error(*with,
                     fmt::format(R"(the regex has no group \{}; write \\ for a backslash itself)", group));
        return std::nullopt;
    }
    return rule;
}

} // namespace

std::shared_ptr<const Replacements> read_replacements(Reader& reader, const Node* node) {
    const bool is_one = node != nullptr && node->is_map();
    std::vector<Replacement> rules;
    for (const Node* item : is_one ? std::vector{node} : reader.one_or_list(node)) {
        if (auto rule = read_replacement(reader, *item)) {
            rules.push_back(std::move(*rule));
        }
    }
    return rules.empty() ? nullptr : std::make_shared<const Replacements>(std::move(rules));
}

} // namespace usbox

#pragma once

#include "harness/load/yaml.hpp"
#include "harness/model/limits.hpp"
#include "harness/suite/command_line.hpp"
#include "harness/text/strings.hpp"

#include <filesystem>

namespace usbox {

struct RelativeLimits;

using yaml::Node;
using Slots = std::span<const Slot>;
using Words = std::span<const std::string_view>;

// As a path, ${case} alone is the case itself, wherever it lies.
inline bool is_the_case(const Node& path, Slots slots) {
    return !slots.empty() && path.text == "${case}";
}

// Turns a suite's nodes into values. Where a node is wrong it records an error and returns a harmless
// value, so that reading goes on and finds the other errors too.
class Reader {
public:
    // `overrides` are variables from the command line.
    Reader(yaml::Tree& tree, Diagnostics& diagnostics, std::filesystem::path folder,
           const std::map<std::string, std::string>& overrides);

    void error(const Node& node, std::string message) { diagnostics_.error(node.mark, std::move(message)); }
    [[noreturn]] void fail(const Node& node, std::string message) {
        diagnostics_.fail(node.mark, std::move(message));
    }
    // Accounts for text that variables or defaults repeat, and fails if there is too much of it.
    void charge(const Node& node, std::size_t size);
    [[nodiscard]] std::size_t error_count() const { return diagnostics_.count(); }
    [[nodiscard]] yaml::Tree& tree() const { return tree_; }
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    // The members of a map with any keys.
    std::span<const yaml::Member> members(const Node& node);
    // Checks that it is a map with no keys but `keys`.
    void check_keys(const Node& node, Words keys);
    // These three take a missing node as empty.
    std::span<const Node* const> list(const Node* node);
    std::vector<const Node*> one_or_list(const Node* node);
    std::vector<std::string> names(const Node* node);

    // As typed.
    std::string text(const Node& node);
    bool flag(const Node& node);
    double number(const Node& node, double most);
    int whole_number(const Node& node, int most);
    // The place of a word among `choices`, which are in lower case.
    std::size_t choose(const Node& node, std::string_view what, Words choices);
    template <Named Enum>
    Enum choice(const Node& node, std::string_view what) {
        return static_cast<Enum>(choose(node, what, usbox::names<Enum>));
    }

    void declare_variables(const Node& map);
    [[nodiscard]] const std::set<std::string>& variables_met() const { return met_; }
    // Part of a path or a command: variables are substituted, and `slots` are left to fill.
    Template word(const Node& node, Slots slots = {});
    // Input or output: only `slots` are special.
    Template prose(const Node& node, Slots slots);
    // Made absolute.
    Template path(const Node& node, Slots slots = {});

    CommandLine command(const Node& node, Slots slots);
    Environment environment(const Node* node, Slots slots);
    // Only with `relative` may a limit be a multiple, such as 10x.
    Limits limits(const Node* node, Limits limits, RelativeLimits* relative = nullptr);
    std::vector<std::filesystem::path> mounts(const Node* node);
    [[nodiscard]] const std::set<std::filesystem::path>& mounts_met() const { return mounts_; }

private:
    void wrong_type(const Node& node, std::string_view expected);
    Template substitute(const Node& node, Slots slots);
    void append_value(Template& text, const Node& node, const std::string& name, Slots slots);

    yaml::Tree& tree_;
    Diagnostics& diagnostics_;
    std::filesystem::path folder_;
    std::map<std::string, Template> variables_;
    std::set<std::string> met_;
    std::set<std::filesystem::path> mounts_;
    std::size_t repeated_ = 0;
};

} // namespace usbox

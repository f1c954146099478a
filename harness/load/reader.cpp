#include "harness/load/reader.hpp"

#include "harness/text/numbers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace usbox {

namespace fs = std::filesystem;

Reader::Reader(yaml::Tree& tree, Diagnostics& diagnostics, fs::path folder,
               const std::map<std::string, std::string>& overrides)
    : tree_(tree), diagnostics_(diagnostics), folder_(std::move(folder)) {
    for (const auto& [name, value] : overrides) {
        variables_.emplace(name, value);
    }
}

void Reader::charge(const Node& node, std::size_t size) {
    constexpr std::size_t most = 4 * yaml::max_size;
    repeated_ += size;
    if (repeated_ > most) {
        fail(node, fmt::format("with its variables and defaults written out, the suite would pass {} MiB",
                               most >> 20));
    }
}

void Reader::wrong_type(const Node& node, std::string_view expected) {
    std::string found = node.is_map() ? "a map" : "a list";
    if (node.kind == Node::Kind::text) {
        found = quote(node.text, 40);
    }
    error(node, fmt::format("expected {}, but found {}", expected, found));
}

std::span<const yaml::Member> Reader::members(const Node& node) {
    if (!node.is_map() && !node.blank) {
        wrong_type(node, "a map of key: value");
    }
    return node.members;
}

void Reader::check_keys(const Node& node, Words keys) {
    for (const yaml::Member& member : members(node)) {
        const std::string& key = member.key->text;
        if (std::ranges::count(keys, key) == 0) {
            const bool unspaced = key.find(':') != std::string::npos;
            error(*member.key, fmt::format("unknown key {}{}", quote(key),
                                           unspaced ? "; put a space after the colon" : advice(key, keys)));
        }
    }
}

std::span<const Node* const> Reader::list(const Node* node) {
    if (node == nullptr) {
        return {};
    }
    if (node->kind != Node::Kind::list && !node->blank) {
        wrong_type(*node, "a list such as [a, b]");
    }
    return node->items;
}

std::vector<const Node*> Reader::one_or_list(const Node* node) {
    if (node != nullptr && node->kind == Node::Kind::text && !node->blank) {
        return {node};
    }
    const auto items = list(node);
    return {items.begin(), items.end()};
}

std::vector<std::string> Reader::names(const Node* node) {
    std::vector<std::string> names;
    for (const Node* item : one_or_list(node)) {
        names.push_back(word(*item).fill());
    }
    return names;
}

std::string Reader::text(const Node& node) {
    if (node.kind != Node::Kind::text) {
        wrong_type(node, "text");
    }
    return node.text;
}

bool Reader::flag(const Node& node) {
    const std::string word = ascii_lower(node.text);
    const bool yes = word == "true" || word == "yes";
    if (!yes && word != "false" && word != "no") {
        wrong_type(node, "true or false");
    }
    return yes;
}

double Reader::number(const Node& node, double most) {
    const auto value = parse_decimal(node.text);
    if (!value || *value < 0 || *value > most) {
        wrong_type(node, fmt::format("a number from 0 to {:.10g}", most));
        return 1;
    }
    return *value;
}

int Reader::whole_number(const Node& node, int most) {
    const double value = number(node, most);
    if (value != std::floor(value)) {
        wrong_type(node, "a whole number");
    }
    return static_cast<int>(value);
}

std::size_t Reader::choose(const Node& node, std::string_view what, Words choices) {
    if (node.kind != Node::Kind::text) {
        wrong_type(node, "one word");
        return 0;
    }
    const auto found = std::ranges::find(choices, ascii_lower(word(node).fill()));
    if (found == choices.end()) {
        error(node, fmt::format("unknown {} {}{}", what, quote(node.text), advice(node.text, choices)));
        return 0;
    }
    return static_cast<std::size_t>(found - choices.begin());
}

} // namespace usbox

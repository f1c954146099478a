#include "harness/load/rewrite.hpp"

#include "harness/load/yaml_splice.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/core.h>

namespace usbox {
namespace {

using yaml::Node;
using NewTexts = std::map<const Node*, const std::string*>;

// Where a node is used, as far as that tells whether it is an expected text.
enum class Use : std::uint8_t { root, other, expect, expected_files, expected_text, anchors };

Use use_under(Use map, std::string_view key) {
    if (map == Use::anchors || (map == Use::root && (key.starts_with("x-") || key.starts_with('.')))) {
        return Use::anchors;
    }
    if (map == Use::expected_files || (map == Use::expect && (key == "stdout" || key == "stderr"))) {
        return Use::expected_text;
    }
    if (map == Use::expect && key == "files") {
        return Use::expected_files;
    }
    return key == "expect" ? Use::expect : Use::other;
}

struct Target {
    const Node* value = nullptr;
    const Node* map = nullptr; // In which it is written, and not merged or named by an alias. May be null.
    const Node* key = nullptr;
    bool has_another_use = false;
};

// Fills in the targets, whose marks are given.
void find_targets(const Node& node, Use use, std::map<Mark, Target>& targets) {
    if (const auto found = targets.find(node.mark); found != targets.end() && node.kind == Node::Kind::text) {
        found->second.value = &node;
        found->second.has_another_use |= use != Use::expected_text && use != Use::anchors;
    }
    for (const Node* item : node.items) {
        find_targets(*item, use == Use::anchors ? use : Use::other, targets);
    }
    for (const auto& [key, value] : node.members) {
        find_targets(*key, Use::other, targets);
        find_targets(*value, use_under(use, key->text), targets);
        const auto found = targets.find(value->mark);
        if (found == targets.end() || key->mark >= value->mark || node.mark > key->mark) {
            continue;
        }
        // A map that merges one which is written within it has that one's members too, and is met first.
        if (Target& target = found->second; target.map == nullptr || target.map->mark < node.mark) {
            target.map = &node;
            target.key = key;
        }
    }
}

// Turns marks into offsets.
class Offsets {
public:
    explicit Offsets(std::string_view text) {
        for (std::size_t offset = 0; offset < text.size(); ++offset) {
            if (!starts_character(text[offset])) {
                continue;
            }
            characters_.push_back(static_cast<std::uint32_t>(offset));
            if (text[offset] == '\n') {
                lines_.push_back(characters_.size());
            }
        }
        characters_.push_back(static_cast<std::uint32_t>(text.size()));
    }

    [[nodiscard]] std::size_t of(Mark mark) const {
        return characters_.at(lines_.at(mark.line) + mark.column);
    }

private:
    std::vector<std::uint32_t> characters_; // The offset of each.
    std::vector<std::size_t> lines_{0};     // The first character of each.
};

yaml::ValuePlace place_of(const Target& target, const yaml::Source& source, const Offsets& offsets) {
    yaml::ValuePlace place{.offset = offsets.of(target.value->mark)};
    if (target.map != nullptr && source.at(source.skip_properties(offsets.of(target.map->mark))) != '{') {
        place.key_column = target.key->mark.column;
    }
    return place;
}

// Empty if there is none.
std::string objection_to(const Target& target, const TextChange& change) {
    if (target.value == nullptr || target.value->text != change.old_text) {
        return "the suite has changed since it was loaded";
    }
    if (target.has_another_use) {
        return "an alias uses it for something else too";
    }
    if (change.new_text.size() > max_rewritten_text) {
        return fmt::format("the output is more than {} MiB; keep it in a file", max_rewritten_text >> 20);
    }
    return {};
}

bool is_same_but_for(const Node& before, const Node& after, const NewTexts& texts) {
    const auto is_same = [&](const Node* one, const Node* other) {
        return is_same_but_for(*one, *other, texts);
    };
    const auto is_same_member = [&](const yaml::Member& one, const yaml::Member& other) {
        return is_same(one.key, other.key) && is_same(one.value, other.value);
    };
    if (const auto changed = texts.find(&before); changed != texts.end()) {
        return after.kind == Node::Kind::text && after.text == *changed->second;
    }
    return before.kind == after.kind && before.blank == after.blank && before.text == after.text &&
           std::ranges::equal(before.items, after.items, is_same) &&
           std::ranges::equal(before.members, after.members, is_same_member);
}

bool reads_as(std::string_view bytes, const Node& before, const NewTexts& texts) {
    try {
        Diagnostics diagnostics("", bytes);
        yaml::Tree tree;
        const Node& after = tree.parse(bytes, diagnostics);
        return diagnostics.count() == 0 && bytes.size() <= yaml::max_size &&
               is_same_but_for(before, after, texts);
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

RewrittenSuite rewrite_expected_texts(std::string_view bytes, const std::map<Mark, TextChange>& changes) {
    Diagnostics diagnostics("", bytes);
    yaml::Tree tree;
    const Node& root = tree.parse(bytes, diagnostics);
    const yaml::Source source(bytes, diagnostics);
    const Offsets offsets(source.text());
    std::map<Mark, Target> targets;
    for (const auto& [mark, change] : changes) {
        targets.try_emplace(mark);
    }
    find_targets(root, Use::root, targets);

    RewrittenSuite rewritten;
    std::vector<yaml::Splice> splices;
    NewTexts texts;
    for (const auto& [mark, change] : changes) {
        const Target& target = targets.at(mark);
        if (std::string objection = objection_to(target, change); !objection.empty()) {
            rewritten.refusals.emplace(mark, std::move(objection));
        } else if (auto splice = yaml::splice_for(source, *target.value, place_of(target, source, offsets),
                                                  change.new_text)) {
            splices.push_back(std::move(*splice));
            texts.emplace(target.value, &change.new_text);
        } else {
            rewritten.refusals.emplace(mark, "the output is not UTF-8; keep it in a file");
        }
    }
    rewritten.bytes = yaml::with_splices(bytes, splices);
    if (!reads_as(rewritten.bytes, root, texts)) {
        rewritten.bytes = bytes;
        for (const auto& [mark, change] : changes) {
            rewritten.refusals.emplace(
                mark, "the rewritten suite would not read the same; keep the text in a file");
        }
    }
    return rewritten;
}

} // namespace usbox

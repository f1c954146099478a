#include "harness/load/yaml_builder.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace usbox::yaml {
namespace {

// What a node counts for towards `max_size`, beside its text.
constexpr std::size_t node_size = 8;
constexpr std::string_view merge_key = "<<";

} // namespace

void Builder::add_text(Mark mark, AnchorId anchor, std::string text) {
    add_scalar({.mark = mark, .text = std::move(text)}, anchor);
}

void Builder::add_blank(Mark mark, AnchorId anchor) {
    add_scalar({.mark = mark, .blank = true}, anchor);
}

void Builder::add_scalar(Node node, AnchorId anchor) {
    node.size = node_size + node.text.size();
    grow(node.mark, node.size, 0);
    attach({.node = &nodes_.emplace_back(std::move(node))}, anchor);
}

bool Builder::add_alias(Mark mark, AnchorId anchor) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
        return false;
    }
    const Subtree target = found->second;
    grow(mark, target.node->size, target.height);
    attach(target, 0);
    return true;
}

void Builder::open(Mark mark, AnchorId anchor, Node::Kind kind) {
    const std::size_t size_before = size_;
    grow(mark, node_size, 0);
    Node& node = nodes_.emplace_back(Node{.kind = kind, .mark = mark});
    open_.push_back({.node = &node, .anchor = anchor, .size_before = size_before});
}

void Builder::close() {
    Collection closed = std::move(open_.back());
    open_.pop_back();
    Node& node = *closed.node;
    node.size = size_ - closed.size_before;
    if (node.is_map()) {
        node.members = members_of(closed.children);
    } else {
        node.items = std::move(closed.children);
    }
    attach({.node = &node, .height = closed.height}, closed.anchor);
}

void Builder::grow(Mark mark, std::size_t size, std::size_t height) {
    size_ += size;
    if (open_.size() + height > max_depth) {
        diagnostics_.fail(mark, fmt::format("lists and maps are nested more than {} deep", max_depth));
    }
    if (size_ > max_size) {
        diagnostics_.fail(
            mark, fmt::format("with its aliases written out, the suite would pass {} MiB", max_size >> 20));
    }
}

void Builder::attach(Subtree subtree, AnchorId anchor) {
    if (anchor != 0) {
        anchors_[anchor] = subtree;
    }
    if (open_.empty()) {
        root_ = subtree.node;
        return;
    }
    Collection& parent = open_.back();
    parent.children.push_back(subtree.node);
    parent.height = std::max(parent.height, subtree.height + 1);
}

// A map's own keys win over merged ones, and an earlier merged map wins over a later one.
std::vector<Member> Builder::members_of(const std::vector<const Node*>& children) {
    std::vector<Member> members;
    members.reserve(children.size() / 2);
    std::unordered_map<std::string_view, Mark> keys;
    std::vector<const Node*> merged;
    for (std::size_t index = 0; index + 1 < children.size(); index += 2) {
        const Node& key = *children[index];
        const Node& value = *children[index + 1];
        if (key.kind != Node::Kind::text) {
            diagnostics_.error(key.mark, "a key must be text");
        } else if (const auto [first, is_new] = keys.emplace(key.text, key.mark); !is_new) {
            diagnostics_.error(key.mark, fmt::format("the key {} is repeated; it is first on line {}",
                                                     quote(key.text), first->second.line + 1));
        } else if (key.text == merge_key) {
            merged = value.kind == Node::Kind::list ? value.items : std::vector{&value};
        } else {
            members.push_back({.key = &key, .value = &value});
        }
    }
    for (const Node* map : merged) {
        if (!map->is_map()) {
            diagnostics_.error(keys.at(merge_key), "<< merges a map, or a list of maps");
        }
        for (const Member& member : map->members) {
            if (keys.emplace(member.key->text, member.key->mark).second) {
                members.push_back(member);
            }
        }
    }
    return members;
}

} // namespace usbox::yaml

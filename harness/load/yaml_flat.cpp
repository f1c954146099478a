// Each node is a letter for its kind, a count and a colon, and then that many bytes, items or members.

#include "harness/load/yaml_flat.hpp"

#include "harness/os/split.hpp"

#include <charconv>

#include <fmt/core.h>

namespace usbox::yaml {
namespace {

void put(const Node& node, std::string& flat) {
    switch (node.kind) {
    case Node::Kind::text:
        flat += fmt::format("{}{}:{}", node.blank ? 'b' : 't', node.text.size(), node.text);
        break;
    case Node::Kind::list:
        flat += fmt::format("l{}:", node.items.size());
        for (const Node* item : node.items) {
            put(*item, flat);
        }
        break;
    case Node::Kind::map:
        flat += fmt::format("m{}:", node.members.size());
        for (const Member& member : node.members) {
            put(*member.key, flat);
            put(*member.value, flat);
        }
        break;
    }
}

const Node& take(std::string_view& flat, std::deque<Node>& nodes) {
    const std::string_view head = os::take_field(flat, ':');
    const char kind = head.front();
    std::size_t count = 0;
    std::from_chars(head.begin() + 1, head.end(), count);
    Node& node = nodes.emplace_back();
    if (kind == 'l') {
        node.kind = Node::Kind::list;
        node.items.resize(count);
        for (const Node*& item : node.items) {
            item = &take(flat, nodes);
        }
    } else if (kind == 'm') {
        node.kind = Node::Kind::map;
        node.members.resize(count);
        for (Member& member : node.members) {
            member.key = &take(flat, nodes);
            member.value = &take(flat, nodes);
        }
    } else {
        node.blank = kind == 'b';
        node.text = flat.substr(0, count);
        flat.remove_prefix(count);
    }
    return node;
}

} // namespace

std::string flatten(const Node& root) {
    std::string flat(flat_signature);
    put(root, flat);
    return flat;
}

const Node& unflatten(std::string_view flat, std::deque<Node>& nodes) {
    flat.remove_prefix(flat_signature.size());
    return take(flat, nodes);
}

} // namespace usbox::yaml

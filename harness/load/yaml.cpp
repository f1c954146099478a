#include "harness/load/yaml.hpp"

#include "harness/load/yaml_flat.hpp"
#include "harness/load/yaml_parser.hpp"

#include <unordered_map>

namespace usbox::yaml {

const Node* Node::find(std::string_view key) const {
    for (const Member& member : members) {
        if (member.key->text == key) {
            return member.value;
        }
    }
    return nullptr;
}

const Node& Tree::parse(std::string_view source, Diagnostics& diagnostics) {
    return parse_document(source, nodes_, diagnostics);
}

const Node& Tree::parse_preset(std::string_view source) {
    Diagnostics diagnostics("preset", source);
    const std::size_t first = nodes_.size();
    const Node& root =
        source.starts_with(flat_signature) ? unflatten(source, nodes_) : parse(source, diagnostics);
    for (std::size_t index = first; index < nodes_.size(); ++index) {
        nodes_[index].is_preset = true;
    }
    return root;
}

const Node& Tree::replace(const Node& map, std::string_view key, const Node& value) {
    Node& copy = nodes_.emplace_back(map);
    for (Member& member : copy.members) {
        if (member.key->text == key) {
            member.value = &value;
        }
    }
    return copy;
}

const Node& Tree::map_of(std::string_view key, const Node& value) {
    const Node& name = nodes_.emplace_back(Node{.mark = value.mark, .text = std::string(key)});
    return nodes_.emplace_back(
        Node{.kind = Node::Kind::map, .mark = value.mark, .members = {{&name, &value}}});
}

const Node& Tree::overlay(const Node& base, const Node& top) {
    // NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the tree owns every node
    if (base.is_map() && top.blank) {
        return base;
    }
    if (!base.is_map() || !top.is_map() || base.members.empty()) {
        return top;
    }
    // NOLINTEND(bugprone-return-const-ref-from-parameter)
    Node& merged = nodes_.emplace_back(top);
    std::unordered_map<std::string_view, std::size_t> places;
    for (const Member& member : top.members) {
        places.emplace(member.key->text, places.size());
    }
    for (const Member& member : base.members) {
        if (const auto place = places.find(member.key->text); place != places.end()) {
            const Node*& value = merged.members[place->second].value;
            value = &overlay(*member.value, *value);
        } else {
            merged.members.push_back(member);
        }
    }
    return merged;
}

} // namespace usbox::yaml

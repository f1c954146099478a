#include "harness/load/yaml.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>
#include <yaml.h>

namespace usbox::yaml {
namespace {

// What a node counts for towards `max_size`, beside its text.
constexpr std::size_t node_size = 8;

std::string_view text_of(const yaml_char_t* text) {
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

Mark mark_of(const yaml_mark_t& mark) {
    return {.line = mark.line, .column = mark.column};
}

// The usual reasons for a syntax error on a line that looks right.
std::string_view likely_cause(std::string_view line) {
    const auto holds = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
        return "; YAML is indented with spaces, not tabs";
    }
    if (holds("\u00a0")) {
        return "; this line has a no-break space";
    }
    if (holds("${") && (holds("[") || holds(": {") || holds("- {"))) {
        return "; inside [ ] or { }, put quotes around a value that has ${...}";
    }
    return holds(" *") || holds("[*") ? "; put quotes around a value that starts with *" : "";
}

class Parser {
public:
    Parser(std::string_view source, std::deque<Node>& nodes, Diagnostics& diagnostics)
        : source_(source), nodes_(nodes), diagnostics_(diagnostics) {
        ::yaml_parser_initialize(&parser_);
        ::yaml_parser_set_input_string(
            &parser_, reinterpret_cast<const unsigned char*>(source.empty() ? "" : source.data()),
            source.size());
    }
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;
    ~Parser() {
        ::yaml_event_delete(&event_);
        ::yaml_parser_delete(&parser_);
    }

    const Node& document() {
        advance();
        if (advance() == YAML_STREAM_END_EVENT) {
            diagnostics_.fail({}, "the file is empty");
        }
        advance();
        const Node& root = node(0);
        // A closing "---" opens a document with nothing in it.
        for (advance(); advance() != YAML_STREAM_END_EVENT; advance()) {
            advance();
            if (const Node& extra = node(0); !extra.blank) {
                diagnostics_.fail(extra.mark,
                                  "a second YAML document starts here; give each suite a file of its own");
            }
        }
        return root;
    }

private:
    struct Anchor {
        const Node* node;
        std::size_t height;
    };

    yaml_event_type_t advance() {
        ::yaml_event_delete(&event_);
        if (::yaml_parser_parse(&parser_, &event_) != 0) {
            return event_.type;
        }
        const std::string_view problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
        if (parser_.error == YAML_READER_ERROR) {
            const std::string_view before = source_.substr(0, parser_.problem_offset);
            diagnostics_.fail({.line = static_cast<std::size_t>(std::ranges::count(before, '\n')),
                               .column = before.size() - (before.rfind('\n') + 1)},
                              fmt::format("{}; a suite is UTF-8 text", problem));
        }
        const Mark mark = mark_of(parser_.problem_mark);
        const std::string context =
            parser_.context != nullptr
                ? fmt::format(" {} from line {}", parser_.context, parser_.context_mark.line + 1)
                : "";
        diagnostics_.fail(
            mark, fmt::format("{}{}{}", problem, context, likely_cause(diagnostics_.line(mark.line))));
    }

    void grow(Mark mark, std::size_t size, std::size_t depth) {
        size_ += size;
        deepest_ = std::max(deepest_, depth);
        if (depth > max_depth) {
            diagnostics_.fail(mark, fmt::format("lists and maps are nested more than {} deep", max_depth));
        }
        if (size_ > max_size) {
            diagnostics_.fail(mark, fmt::format("with its aliases written out, the suite would pass {} MiB",
                                                max_size >> 20));
        }
    }

    const Node& alias(Mark mark, std::size_t depth) {
        const std::string name(text_of(event_.data.alias.anchor));
        const auto found = anchors_.find(name);
        if (found == anchors_.end()) {
            diagnostics_.fail(mark, fmt::format("no anchor &{} is complete before this alias", name));
        }
        grow(mark, found->second.node->size, depth + found->second.height);
        return *found->second.node;
    }

    // Reads the node that the current event opens.
    const Node& node(std::size_t depth) {
        const Mark mark = mark_of(event_.start_mark);
        if (event_.type == YAML_ALIAS_EVENT) {
            return alias(mark, depth);
        }
        const std::size_t size_before = size_;
        const std::size_t deepest_before = std::exchange(deepest_, depth);
        grow(mark, node_size, depth);
        Node& node = nodes_.emplace_back(Node{.mark = mark});
        // The three kinds of event begin alike.
        const std::string anchor(text_of(event_.data.scalar.anchor));
        if (const std::string_view tag = text_of(event_.data.scalar.tag);
            !tag.empty() && tag != YAML_STR_TAG) {
            diagnostics_.error(mark,
                               "YAML tags are not supported; put quotes around a value that starts with !");
        }
        if (event_.type == YAML_SCALAR_EVENT) {
            node.text.assign(reinterpret_cast<const char*>(event_.data.scalar.value),
                             event_.data.scalar.length);
            node.blank = node.text.empty() && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
            grow(mark, node.text.size(), depth);
        } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
            node.kind = Node::Kind::list;
            while (advance() != YAML_SEQUENCE_END_EVENT) {
                node.items.push_back(&this->node(depth + 1));
            }
        } else {
            node.kind = Node::Kind::map;
            read_members(node, depth + 1);
        }
        node.size = size_ - size_before;
        if (!anchor.empty()) {
            anchors_[anchor] = {.node = &node, .height = deepest_ - depth};
        }
        deepest_ = std::max(deepest_, deepest_before);
        return node;
    }

    void read_members(Node& map, std::size_t depth) {
        std::unordered_map<std::string_view, Mark> keys;
        std::vector<const Node*> merged;
        while (advance() != YAML_MAPPING_END_EVENT) {
            const Node& key = node(depth);
            advance();
            const Node& value = node(depth);
            if (key.kind != Node::Kind::text) {
                diagnostics_.error(key.mark, "a key must be text");
            } else if (const auto [first, is_new] = keys.emplace(key.text, key.mark); !is_new) {
                diagnostics_.error(key.mark, fmt::format("the key {} is repeated; it is first on line {}",
                                                         quote(key.text), first->second.line + 1));
            } else if (key.text == "<<") {
                merged = value.kind == Node::Kind::list ? value.items : std::vector{&value};
            } else {
                map.members.push_back({.key = &key, .value = &value});
            }
        }
        for (const Node* source : merged) {
            if (!source->is_map()) {
                diagnostics_.error(keys.at("<<"), "<< merges a map, or a list of maps");
            }
            std::ranges::copy_if(source->members, std::back_inserter(map.members), [&](const Member& member) {
                return keys.emplace(member.key->text, member.key->mark).second;
            });
        }
    }

    std::string_view source_;
    std::deque<Node>& nodes_;
    Diagnostics& diagnostics_;
    yaml_parser_t parser_{};
    yaml_event_t event_{};
    std::unordered_map<std::string, Anchor> anchors_;
    std::size_t size_ = 0;
    std::size_t deepest_ = 0;
};

} // namespace

const Node* Node::find(std::string_view key) const {
    const auto found =
        std::ranges::find_if(members, [&](const Member& member) { return member.key->text == key; });
    return found != members.end() ? found->value : nullptr;
}

const Node& Tree::parse(std::string_view source, Diagnostics& diagnostics) {
    return Parser(source, nodes_, diagnostics).document();
}

const Node& Tree::parse_preset(std::string_view source) {
    Diagnostics diagnostics("preset", source);
    const std::size_t first = nodes_.size();
    const Node& root = parse(source, diagnostics);
    for (std::size_t index = first; index < nodes_.size(); ++index) {
        nodes_[index].is_preset = true;
    }
    return root;
}

const Node& Tree::replace(const Node& map, std::string_view key, const Node& value) {
    Node& copy = nodes_.emplace_back(map);
    for (Member& member : copy.members) {
        member.value = member.key->text == key ? &value : member.value;
    }
    return copy;
}

const Node& Tree::map_of(std::string_view key, const Node& value) {
    const Node& name = nodes_.emplace_back(Node{.mark = value.mark, .text = std::string(key)});
    return nodes_.emplace_back(
        Node{.kind = Node::Kind::map, .mark = value.mark, .members = {{&name, &value}}});
}

const Node& Tree::overlay(const Node& base, const Node& top) {
    if (!base.is_map() || !top.is_map() || base.members.empty()) {
        return base.is_map() && top.blank ? base : top;
    }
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

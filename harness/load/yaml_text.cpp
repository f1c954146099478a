#include "harness/load/yaml_text.hpp"

#include "harness/text/pattern.hpp"

#include <yaml-cpp/emitter.h>

namespace usbox::yaml {
namespace {

std::string scalar(const std::string& text) {
    static const Pattern plain = Pattern::deferred(R"(\A\w(?:[\w./ -]*\w)?\z)");
    if (plain.found_in(text)) {
        return text;
    }
    YAML::Emitter emitter;
    emitter << YAML::EscapeNonAscii << YAML::DoubleQuoted << text;
    return emitter.c_str();
}

void write_block(const Node& node, const std::string& indent, std::string& text);

// Goes on from a key's colon or an item's dash.
void write_value(const Node& node, const std::string& indent, std::string& text) {
    if (node.blank) {
        text += "\n";
    } else if (node.kind == Node::Kind::text) {
        text += " " + scalar(node.text) + "\n";
    } else if (node.items.empty() && node.members.empty()) {
        text += node.is_map() ? " {}\n" : " []\n";
    } else {
        text += "\n";
        write_block(node, indent + "  ", text);
    }
}

void write_block(const Node& node, const std::string& indent, std::string& text) {
    for (const Node* item : node.items) {
        text += indent + "-";
        write_value(*item, indent, text);
    }
    for (const Member& member : node.members) {
        text += indent + scalar(member.key->text) + ":";
        write_value(*member.value, indent, text);
    }
}

} // namespace

std::string to_text(const Node& map) {
    std::string text;
    write_block(map, "", text);
    return text;
}

} // namespace usbox::yaml

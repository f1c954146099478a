#pragma once

// YAML as a tree of text, lists and maps that remember where they stood.

#include "harness/text/diagnostics.hpp"

#include <deque>
#include <vector>

namespace usbox::yaml {

inline constexpr std::size_t max_depth = 64;
// Of a file, and of the document with every alias written out.
inline constexpr std::size_t max_size = std::size_t{64} << 20;

struct Node;
struct Member {
    const Node* key; // Always text.
    const Node* value;
};

struct Node {
    enum class Kind : std::uint8_t { text, list, map };

    Kind kind = Kind::text;
    Mark mark;
    bool blank = false;     // Nothing was written: it stands for empty text, an empty list or an empty map.
    bool is_preset = false; // It comes from the harness, not from the suite.
    std::size_t size = 0;   // What it counts for towards `max_size`.
    std::string text;
    std::vector<const Node*> items;
    std::vector<Member> members; // Merge keys are resolved, and no key is repeated.

    [[nodiscard]] bool is_map() const { return kind == Kind::map; }
    // Null if it is no map, or lacks the key.
    [[nodiscard]] const Node* find(std::string_view key) const;
};

// Owns nodes. An alias shares its anchor's node.
class Tree {
public:
    // Reports repeated keys, and throws InputError for what leaves no document to go on with.
    const Node& parse(std::string_view source, Diagnostics& diagnostics);
    // Takes YAML, or a tree that the build has flattened.
    const Node& parse_preset(std::string_view source);

    // `top` laid over `base`: maps merge key by key, and anything else is replaced.
    const Node& overlay(const Node& base, const Node& top);
    const Node& replace(const Node& map, std::string_view key, const Node& value);
    const Node& map_of(std::string_view key, const Node& value);
    // A map with only the members whose key `keep` accepts.
    template <typename Predicate>
    const Node& filter(const Node& map, Predicate keep) {
        Node& copy = nodes_.emplace_back(map);
        std::erase_if(copy.members,
                      [&](const Member& member) { return !keep(std::string_view(member.key->text)); });
        return copy;
    }

private:
    std::deque<Node> nodes_;
};

} // namespace usbox::yaml

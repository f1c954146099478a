#pragma once

#include "harness/load/yaml.hpp"

#include <cstddef>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

namespace usbox::yaml {

// Makes nodes from a document's values, in the order in which they are written. It resolves aliases and merge
// keys, reports repeated keys, and enforces `max_depth` and `max_size`.
class Builder {
public:
    // Each anchor in a document has a number of its own, and 0 is no anchor.
    using AnchorId = std::size_t;

    Builder(std::deque<Node>& nodes, Diagnostics& diagnostics) : nodes_(nodes), diagnostics_(diagnostics) {}

    void add_text(Mark mark, AnchorId anchor, std::string text);
    void add_blank(Mark mark, AnchorId anchor);
    // False if the anchor's own list or map is still open.
    [[nodiscard]] bool add_alias(Mark mark, AnchorId anchor);
    void open(Mark mark, AnchorId anchor, Node::Kind kind);
    void close();

    // Null until the document is complete.
    [[nodiscard]] const Node* root() const { return root_; }

private:
    struct Subtree {
        const Node* node = nullptr;
        std::size_t height = 0; // The levels beneath the node.
    };
    struct Collection {
        Node* node = nullptr;
        AnchorId anchor = 0;
        std::size_t size_before = 0;
        std::size_t height = 0;
        std::vector<const Node*> children; // A map's keys and values take turns.
    };

    void add_scalar(Node node, AnchorId anchor);
    void grow(Mark mark, std::size_t size, std::size_t height);
    void attach(Subtree subtree, AnchorId anchor);
    std::vector<Member> members_of(const std::vector<const Node*>& children);

    std::deque<Node>& nodes_;
    Diagnostics& diagnostics_;
    std::vector<Collection> open_;
    std::unordered_map<AnchorId, Subtree> anchors_;
    std::size_t size_ = 0;
    const Node* root_ = nullptr;
};

} // namespace usbox::yaml

#pragma once

// A text of JSON values, which white space separates, as a flat list that remembers where each part stood.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

inline constexpr std::size_t max_json_depth = 1000;
inline constexpr std::size_t max_json_size = std::size_t{1} << 30;

// The parts of an array or object follow it in the list. Those of an object are its keys and values by turns.
struct JsonNode {
    enum class Kind : std::uint8_t { word, number, string, array, object }; // A word is true, false or null.

    Kind kind = Kind::word;
    std::uint32_t begin = 0; // In the text.
    std::uint32_t end = 0;
    std::uint32_t next = 0;          // The first node after this one and its parts.
    std::uint32_t decoded_begin = 0; // Of a string, in JsonText::strings.
    std::uint32_t decoded_end = 0;
};

struct JsonFault {
    enum class Kind : std::uint8_t { syntax, too_deep, too_large, too_many_nodes };

    Kind kind = Kind::syntax;
    std::size_t offset = 0;
};

struct JsonText {
    std::string_view text;
    std::vector<JsonNode> nodes; // The first is an array of the text's values, and has no brackets.
    std::string strings;
    std::optional<JsonFault> fault; // Then the nodes are of no use.

    [[nodiscard]] std::string_view written(const JsonNode& node) const {
        return text.substr(node.begin, node.end - node.begin);
    }
    [[nodiscard]] std::string_view decoded(const JsonNode& node) const {
        return std::string_view(strings).substr(node.decoded_begin, node.decoded_end - node.decoded_begin);
    }
};

// Takes linear time. The result refers to `text`, less any byte order mark.
JsonText read_json(std::string_view text, std::size_t most_nodes = SIZE_MAX);

} // namespace usbox

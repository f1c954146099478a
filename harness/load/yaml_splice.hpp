#pragma once

// Puts another text in the place of one of a document's values, in the same style where that can hold it.

#include "harness/load/yaml.hpp"
#include "harness/load/yaml_source.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace usbox::yaml {

// Its offsets are into Source::text, and its lines end in line feeds.
struct Splice {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string text;
};

struct ValuePlace {
    std::size_t offset = 0;                // Of its node's mark.
    std::optional<std::size_t> key_column; // Nothing unless it is the value of a key in a block map.
};

// Nothing unless `text` is UTF-8. The value's anchor, and any comment beside it, stay.
std::optional<Splice> splice_for(const Source& source, const Node& value, ValuePlace place,
                                 std::string_view text);

// Makes splices, which are in order, in the bytes that a Source was made from. New lines end as the file's
// do.
std::string with_splices(std::string_view bytes, std::span<const Splice> splices);

} // namespace usbox::yaml

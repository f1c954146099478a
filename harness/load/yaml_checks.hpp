#pragma once

#include "harness/load/yaml_source.hpp"
#include "harness/text/diagnostics.hpp"

#include <cstddef>
#include <string>
#include <string_view>

namespace usbox::yaml {

// A list or map that has begun and not ended.
struct Collection {
    bool is_map = false;
    bool is_block = false;
    std::size_t line = 0;
    std::size_t children = 0;
    // Of a map's latest key.
    std::size_t key_offset = 0;
    std::size_t key_column = 0;

    [[nodiscard]] bool awaits_key() const { return is_map && children % 2 == 0; }
    [[nodiscard]] bool awaits_block_value() const { return is_map && is_block && !awaits_key(); }
};

// Catches the mistakes that yaml-cpp lets through, by looking at the text behind an event. `offset` is where
// yaml-cpp says that a node starts, and `parent` is null for the root.
class Checks {
public:
    Checks(Source& source, Diagnostics& diagnostics) : source_(source), diagnostics_(diagnostics) {}

    // Throws InputError, with the likely cause added.
    [[noreturn]] void fail(std::size_t offset, std::string_view problem);

    void check_anchor(std::size_t offset, std::string_view name);
    void check_may_be_blank(const Collection* parent, std::size_t offset);
    void check_indented(const Collection* parent, std::size_t offset, std::size_t column);
    // `start` is the offset of the | or >.
    void check_block_text(std::size_t offset, std::size_t start, const std::string& value);
    void check_tag(Mark place, std::size_t offset, const std::string& tag);

private:
    Source& source_;
    Diagnostics& diagnostics_;
};

} // namespace usbox::yaml

#pragma once

// Git's pack files and their indexes of version 2, as gitformat-pack(5) describes them. No byte of them is
// trusted. Each function throws UnreadableRepository for what is damaged or too large.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// The most bytes that reading one commit may inflate and assemble.
inline constexpr std::size_t git_budget = std::size_t{8} << 20;

struct GitPack {
    std::string_view index;
    std::string_view objects;
};

// The zlib stream at the start of `bytes`. Its size comes out of the budget.
std::string inflated(std::string_view bytes, std::size_t& budget);

// The text of a commit, or nothing if the pack has no such object. `id` is in bytes, not in hexadecimal.
std::optional<std::string> packed_commit(const GitPack& pack, std::string_view id);

} // namespace usbox

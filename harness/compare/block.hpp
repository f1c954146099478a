#pragma once

// Sixteen bytes at a time, on any processor.

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace usbox {

using Block = unsigned char __attribute__((vector_size(16)));
// What comparing blocks gives: each byte is all ones or all zeros.
using Marks = signed char __attribute__((vector_size(16)));

inline Block block_at(const char* bytes) {
    Block block;
    std::memcpy(&block, bytes, sizeof block);
    return block;
}

inline Marks spaces_in(Block bytes) {
    return (bytes == ' ') | (bytes - '\t' <= '\r' - '\t');
}

// How many bytes are marked in a row, from the front or from the back.
template <bool FromFront>
std::size_t marked_run(Marks marks) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(marks);
    const auto run = [](std::uint64_t half) {
        return FromFront == (std::endian::native == std::endian::little) ? std::countr_one(half)
                                                                         : std::countl_one(half);
    };
    const int near = run(halves[FromFront ? 0 : 1]);
    return static_cast<std::size_t>(near < 64 ? near : near + run(halves[FromFront ? 1 : 0])) / 8;
}

inline std::size_t leading(Marks marks) {
    return marked_run<true>(marks);
}

inline std::size_t trailing(Marks marks) {
    return marked_run<false>(marks);
}

} // namespace usbox

#include "harness/box/template/heap.hpp"

#include "harness/box/template/python_api.hpp"

#include <cstdint>
#include <cstdlib>

namespace usbox::warm {
namespace {

using Allocate = void*(std::size_t);

constexpr std::size_t size_step = 16;
constexpr int most_blocks = 20'000;

// Allocates blocks that take `stride` bytes each, until a long row of them is adjacent and has come to its
// end.
void plug_holes(Allocate* allocate, std::size_t size, std::size_t stride) {
    constexpr std::size_t long_row = std::size_t{12} << 10;
    // One of Python's pools, which is best begun afresh since its first page is written for every block.
    constexpr std::size_t longest_row = std::size_t{16} << 10;
    std::uintptr_t last = 0;
    std::size_t row = 0;
    for (int count = 0; count < most_blocks && row < longest_row; ++count) {
        const auto block = reinterpret_cast<std::uintptr_t>(allocate(size));
        if (block == last + stride) {
            row += stride;
        } else if (row >= long_row) {
            return;
        } else {
            row = 0;
        }
        last = block;
    }
}

void* allocate_from_c(std::size_t size) {
    void* volatile block = std::malloc(size); // NOLINT(*-no-malloc, *-owning-memory): it is never freed
    return block;
}

} // namespace

void plug_holes_in_heaps() {
    constexpr std::size_t largest_small_object = 512;
    for (std::size_t size = size_step; size <= largest_small_object; size += size_step) {
        plug_holes(PyObject_Malloc, size, size);
    }

    // glibc keeps a few free blocks of each small size apart, and cuts the rest to fit.
    constexpr std::size_t smallest_block = 24;
    constexpr std::size_t largest_block_kept = 1032;
    constexpr int blocks_kept = 7;
    for (std::size_t size = smallest_block; size <= largest_block_kept; size += size_step) {
        for (int count = 0; count < blocks_kept; ++count) {
            allocate_from_c(size); // NOLINT(clang-analyzer-unix.Malloc)
        }
    }
    plug_holes(allocate_from_c, smallest_block, smallest_block + sizeof(std::size_t));
}

} // namespace usbox::warm

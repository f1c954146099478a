#include "harness/text/fair_size.hpp"

#include <algorithm>
#include <cstdint>

namespace usbox {

std::size_t fair_size(std::vector<std::size_t> sizes, std::size_t budget) {
    std::ranges::sort(sizes);
    std::size_t longer_count = sizes.size();
    for (const std::size_t size : sizes) {
        const std::size_t share = budget / longer_count;
        if (size > share) {
            return share;
        }
        budget -= size;
        --longer_count;
    }
    return SIZE_MAX;
}

} // namespace usbox

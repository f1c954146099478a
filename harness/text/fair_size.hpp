#pragma once

#include <cstddef>
#include <vector>

namespace usbox {

// The greatest size to which cutting the longer texts brings their sum within `budget`.
std::size_t fair_size(std::vector<std::size_t> sizes, std::size_t budget);

} // namespace usbox

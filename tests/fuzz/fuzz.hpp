#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace usbox {

// Each fuzzer defines this.
void fuzz(std::string_view input);

inline void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

} // namespace usbox

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): one fuzzer is one source file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    usbox::fuzz({reinterpret_cast<const char*>(bytes), size});
    return 0;
}

#pragma once

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <source_location>
#include <string_view>

namespace usbox {

// Each fuzzer defines this.
void fuzz(std::string_view input);

// Ends the fuzzer, which then saves the input.
inline void require(bool holds, std::source_location place = std::source_location::current()) {
    if (!holds) {
        std::cerr << place.file_name() << ':' << place.line() << ": this property does not hold\n";
        std::abort();
    }
}

} // namespace usbox

// NOLINTNEXTLINE(readability-identifier-naming, misc-definitions-in-headers): one fuzzer is one source file
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    usbox::fuzz({reinterpret_cast<const char*>(bytes), size});
    return 0;
}

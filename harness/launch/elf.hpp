#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// What the kernel and the dynamic loader read from a program before it starts.
struct ElfNeeds {
    std::string interpreter; // Empty for a static program or a library.
    std::vector<std::string> libraries;
    std::string search_path; // RUNPATH, or else RPATH.
    bool is_program = false;
};

// Nothing unless `bytes` is an ELF file of this host's word size. Safe on any bytes.
std::optional<ElfNeeds> read_elf(std::string_view bytes);

} // namespace usbox

#include "harness/launch/elf.hpp"

#include <algorithm>
#include <cstdint>

#include <link.h>

namespace usbox {
namespace {

using Segment = ElfW(Phdr);
using Dynamic = ElfW(Dyn);

// Far more than a real file has of any one table.
constexpr std::size_t max_entries = 4096;

std::string_view slice(std::string_view bytes, std::uint64_t offset,
                       std::uint64_t size = std::string_view::npos) {
    return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), size);
}

template <typename Entry>
std::vector<Entry> table(std::string_view bytes) {
    std::vector<Entry> entries(std::min(bytes.size() / sizeof(Entry), max_entries));
    bytes.copy(reinterpret_cast<char*>(entries.data()), entries.size() * sizeof(Entry));
    return entries;
}

std::string text_at(std::string_view bytes, std::uint64_t offset) {
    const std::string_view rest = slice(bytes, offset, max_entries);
    return std::string(rest.substr(0, rest.find('\0')));
}

void read_dynamic(std::string_view bytes, const std::vector<Segment>& segments,
                  const std::vector<Dynamic>& entries, ElfNeeds& needs) {
    const auto strings_entry = std::ranges::find(entries, DT_STRTAB, &Dynamic::d_tag);
    const std::uint64_t address = strings_entry != entries.end() ? strings_entry->d_un.d_ptr : 0;
    std::string_view strings;
    for (const Segment& segment : segments) {
        if (segment.p_type == PT_LOAD && address >= segment.p_vaddr &&
            address - segment.p_vaddr < segment.p_filesz) {
            strings = slice(bytes, segment.p_offset + (address - segment.p_vaddr));
        }
    }
    for (const Dynamic& entry : entries) {
        if (entry.d_tag == DT_NEEDED) {
            needs.libraries.push_back(text_at(strings, entry.d_un.d_val));
        } else if (entry.d_tag == DT_RUNPATH || (entry.d_tag == DT_RPATH && needs.search_path.empty())) {
            needs.search_path = text_at(strings, entry.d_un.d_val);
        } else if (entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE) != 0) {
            needs.is_program = true;
        }
    }
}

} // namespace

std::optional<ElfNeeds> read_elf(std::string_view bytes) {
    const auto headers = table<ElfW(Ehdr)>(bytes.substr(0, sizeof(ElfW(Ehdr))));
    if (headers.empty() || !bytes.starts_with(ELFMAG) || headers[0].e_ehsize != sizeof(ElfW(Ehdr))) {
        return std::nullopt;
    }
    const auto segments =
        table<Segment>(slice(bytes, headers[0].e_phoff, headers[0].e_phnum * sizeof(Segment)));
    ElfNeeds needs{.is_program = headers[0].e_type == ET_EXEC};
    if (const auto found = std::ranges::find(segments, PT_INTERP, &Segment::p_type);
        found != segments.end()) {
        needs.interpreter = text_at(bytes, found->p_offset);
    }
    if (const auto found = std::ranges::find(segments, PT_DYNAMIC, &Segment::p_type);
        found != segments.end()) {
        read_dynamic(bytes, segments, table<Dynamic>(slice(bytes, found->p_offset, found->p_filesz)), needs);
    }
    return needs;
}

} // namespace usbox

#pragma once

#include "harness/os/fd.hpp"
#include "harness/os/mapping.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace usbox::os {

// The bytes of a regular file: copied if it is small, mapped if it is large.
class Contents {
public:
    Contents() = default;
    explicit Contents(std::string bytes) : copy_(std::move(bytes)) {}
    explicit Contents(const Fd& file);
    static Contents of(const std::string& path) { return Contents(open(path, O_RDONLY | O_NONBLOCK)); }

    [[nodiscard]] std::string_view bytes() const {
        return mapping_.data() != nullptr ? mapping_.bytes() : copy_;
    }

private:
    std::string copy_;
    Mapping mapping_;
};

// Reads from the start to the end, whatever size the file claims. Suits /proc and cgroup files.
// It stops sooner once it has `enough`.
std::string read_all(const Fd& file, std::size_t enough = std::string::npos);
// The same by name, and nothing if the file cannot be read: its process may just have ended.
std::optional<std::string> try_read(const std::string& path, int directory = AT_FDCWD);
// Writes a value to an existing kernel file.
void write_setting(int directory, const std::string& name, std::string_view value);

// Writes the rest of `original` at the position of `copy`, and returns its size. `name` is for errors.
std::uint64_t append_file(const Fd& original, const Fd& copy, const std::string& name);
// Creates `name` in `directory` as a copy that anyone can read, and run if the original's owner can.
void copy_file(const Fd& original, int directory, const std::string& name);
// Readers see the old file or the whole new one, never a part. It keeps the old one's mode.
void replace_file(const std::filesystem::path& path, std::string_view bytes);

Fd make_memory_file(const char* name);
// A file in memory that nobody can change, positioned at its start.
Fd sealed_copy(std::string_view bytes);

// The number at the start of `text`, after any blanks; 0 if there is none.
std::uint64_t leading_number(std::string_view text);
// The number after `key` in a kernel table of "key value" lines; 0 if there is no such line.
std::uint64_t table_value(std::string_view table, std::string_view key);

} // namespace usbox::os

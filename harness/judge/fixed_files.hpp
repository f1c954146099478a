#pragma once

#include "harness/digest/digest.hpp"
#include "harness/os/file.hpp"
#include "harness/suite/suite.hpp"

#include <unordered_map>

namespace usbox {

// Private copies of a suite's files, taken before its tests run. Every submission, and the key of every
// stored result, then sees the same bytes, whatever happens to the originals. Its const members are
// thread-safe, and a view that one returns lasts until the next `add`.
class FixedFiles {
public:
    // The copies go into a new folder in `parent`, which the caller is to remove.
    explicit FixedFiles(std::filesystem::path parent) : parent_(std::move(parent)) {}

    // Copies each file of the suite's that has no copy yet. A file that cannot be opened is passed over,
    // and is an error when it is asked for.
    void add(const Suite& suite);

    [[nodiscard]] std::string_view bytes_of(const std::string& file, InputForm form) const;
    // `files`, with a copy in place of each source.
    [[nodiscard]] std::vector<Placement> copies_of(std::vector<Placement> files, InputForm form) const;
    [[nodiscard]] Program copy_of(Program program) const;

    // Of the input files that programs get in another form than they were saved in.
    [[nodiscard]] const std::set<std::string>& cleaned() const { return cleaned_; }

private:
    // Within the pack.
    struct Extent {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
    };
    struct FirstWord {
        std::size_t operator()(const WideHash& hash) const noexcept { return hash.front(); }
    };
    // By the hash of the file's path, which is far smaller than the path.
    using Extents = std::unordered_map<WideHash, Extent, FirstWord>;

    void pack_file(const std::string& file);
    Extent pack_text(std::string_view text);
    void write_pending();
    void pack_clean_forms(const Suite& suite, const Test& test);
    void copy_placed(std::span<const Placement> files, InputForm form);
    void map_pack();
    const std::filesystem::path& folder();

    std::filesystem::path parent_;
    std::filesystem::path folder_;

    // Inputs and answers share one file, since making a file for each would slow down small cases.
    std::string pack_name_;
    os::Fd pack_;
    std::string pending_;         // Small files are written together.
    std::uint64_t pack_size_ = 0; // With what is pending.
    os::Contents packed_;
    Extents raw_;
    Extents clean_; // Only where that differs.

    std::map<std::pair<std::string, InputForm>, std::filesystem::path> copies_; // Of the files to be placed.
    std::set<std::string> cleaned_;
};

// The bytes that a test's source stands for.
class SourceText {
public:
    SourceText() = default;
    SourceText(const Source& source, const std::optional<Case>& data, const Bindings& bindings,
               const FixedFiles& files, InputForm form);

    [[nodiscard]] std::string_view bytes() const { return file_ ? *file_ : std::string_view(written_); }

private:
    std::string written_; // In the suite.
    std::optional<std::string_view> file_;
};

} // namespace usbox

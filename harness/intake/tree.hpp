#pragma once

// Folders and archives as one kind of list. No name from an archive is ever used on disk, so none can lead
// anywhere: each file is unpacked under a number.

#include "harness/model/units.hpp"
#include "harness/os/lease.hpp"
#include "harness/suite/language.hpp"

#include <functional>
#include <vector>

namespace usbox {

struct Item {
    enum class Kind : std::uint8_t { file, folder, link, hard_link, special, damaged };

    std::string path; // As the folder or archive names it, with / between names.
    Kind kind = Kind::file;
    std::filesystem::path source; // Where a file's bytes are, once they have been read.
    std::string detail;           // A link's target, or what is wrong.
    std::size_t origin = 0;       // Tells apart the archives within one submission.
    bool is_online_entry = false; // Text or a link that was typed into the LMS, which saved it as a page.
};

// What one submission may unpack to.
struct Quota {
    static constexpr Bytes most_bytes = mebibytes(256);
    static constexpr std::size_t most_items = 20'000;
    static constexpr int most_nesting = 4;

    Bytes bytes = most_bytes;
    std::size_t items = most_items;
    bool exceeded = false;
};

// A private place for what is unpacked.
class UnpackFolder {
public:
    UnpackFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }
    std::filesystem::path new_path() { return path() / std::to_string(++count_); }

private:
    os::LeasedDirectory folder_;
    std::size_t count_ = 0;
};

// The whole of an archive cannot be read. A failure of the host's own disk is a std::system_error instead.
class BadArchive : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

bool is_archive_name(std::string_view name);
// Without .zip, .tar.gz or any one other extension.
std::string_view stem_of(std::string_view name);
// With one / between names, and no "." among them.
std::string clean_path(std::string_view written);
// Litter in which nobody could have saved their work, such as .DS_Store.
bool is_system_litter(std::string_view name);
// What tools leave behind, such as __MACOSX and .git: the part of `path` that names it, or else nothing.
std::string_view litter_in(std::string_view path, std::span<const Language> languages);

// Follows no link. Of a folder that is litter, only the folder itself is listed.
std::vector<Item> read_folder(const std::filesystem::path& folder, std::span<const Language> languages);

// Gives the quota that an entry is unpacked against, or null to list it without its bytes.
using AllowanceFor = std::function<Quota*(const Item&)>;
std::vector<Item> read_archive(const std::filesystem::path& file, UnpackFolder& unpack_folder,
                               const AllowanceFor& allowance_for);

} // namespace usbox

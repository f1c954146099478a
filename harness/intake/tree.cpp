#include "harness/intake/tree.hpp"

#include "harness/model/names.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <clocale>
#include <memory>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using Kind = Item::Kind;

// Longer ones first.
constexpr auto archive_extensions =
    name_list(".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tar.lz4", ".tar.z", ".tgz", ".tbz2", ".tbz",
              ".txz", ".tar", ".zip", ".7z", ".rar");
constexpr auto system_litter = name_list("__macosx", ".ds_store", "thumbs.db", "desktop.ini");
constexpr auto tools_litter = name_list(".git", ".svn", ".hg", ".idea", ".vscode", ".vs", ".history");
// Of a whole download.
constexpr std::size_t most_entries = 2'000'000;

std::size_t archive_extension_size(std::string_view name) {
    const std::string lower = ascii_lower(name);
    const auto* const found =
        std::ranges::find_if(archive_extensions, [&](std::string_view end) { return lower.ends_with(end); });
    return found != archive_extensions.end() ? found->size() : 0;
}

void vacate(const os::Fd& folder) {
    os::empty_directory(folder);
}

void walk(const fs::path& folder, const std::string& prefix, int depth, std::span<const Language> languages,
          std::vector<Item>& items) {
    std::vector<std::string> names = os::list_directory(folder);
    std::ranges::sort(names);
    for (const std::string& name : names) {
        const fs::path source = folder / name;
        Item item{.path = prefix + name, .source = source};
        std::error_code error;
        const fs::file_type type = fs::symlink_status(source, error).type();
        if (type == fs::file_type::symlink) {
            item.kind = Kind::link;
            item.detail = fs::read_symlink(source, error);
        } else if (type != fs::file_type::regular && type != fs::file_type::directory) {
            item.kind = Kind::special;
        } else if (depth == os::max_depth || ::access(source.c_str(), R_OK) == -1) {
            item.kind = Kind::damaged;
            item.detail = depth == os::max_depth ? "it is nested too deeply" : os::error_text(errno);
        } else if (type == fs::file_type::directory) {
            item.kind = Kind::folder;
        }
        const bool is_entered = item.kind == Kind::folder && litter_in(name, languages).empty();
        items.push_back(std::move(item));
        if (is_entered) {
            walk(source, prefix + name + "/", depth + 1, languages, items);
        }
    }
}

class ArchiveReader {
public:
    explicit ArchiveReader(const fs::path& file) : file_(os::open(file, O_RDONLY)) {
        // Named one by one: some other filters would start external programs.
        for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                                   archive_read_support_format_7zip, archive_read_support_format_rar,
                                   archive_read_support_format_rar5, archive_read_support_filter_gzip,
                                   archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                                   archive_read_support_filter_zstd, archive_read_support_filter_lz4,
                                   archive_read_support_filter_compress}) {
            support(archive_.get());
        }
        if (::archive_read_open_fd(archive_.get(), file_.get(), std::size_t{1} << 16) != ARCHIVE_OK) {
            throw BadArchive(error());
        }
    }

    std::optional<Item> next() {
        // libarchive converts names to the thread's locale, and gives up on those that it cannot.
        static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        const locale_t before = ::uselocale(utf8);
        const int status = ::archive_read_next_header(archive_.get(), &entry_);
        std::optional<Item> item;
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
            item = describe();
        }
        ::uselocale(before);
        if (utf8 == nullptr && status == ARCHIVE_WARN) {
            throw std::runtime_error(
                "cannot read the names in an archive: this host lacks the locale C.UTF-8");
        }
        if (!item && status != ARCHIVE_EOF) {
            throw BadArchive(error());
        }
        return item;
    }

    void unpack(Item& item, const fs::path& target, Quota& quota) {
        const os::Fd file = os::open(target, O_WRONLY | O_CREAT | O_EXCL,
                                     (::archive_entry_perm(entry_) & S_IXUSR) != 0 ? 0700 : 0600);
        std::array<char, 65536> buffer; // NOLINT(*-member-init): only what is read is used
        la_ssize_t size = 0;
        while ((size = ::archive_read_data(archive_.get(), buffer.data(), buffer.size())) > 0) {
            const Bytes arrived{static_cast<std::size_t>(size)};
            if (arrived > quota.bytes) {
                quota.exceeded = true;
                ::unlink(target.c_str());
                return;
            }
            quota.bytes = quota.bytes - arrived;
            os::write_all(file.get(), {buffer.data(), arrived.count});
        }
        item.source = target;
        if (size < 0) {
            item.kind = Kind::damaged;
            item.detail = error();
        }
    }

private:
    [[nodiscard]] std::string error() const {
        const char* text = ::archive_error_string(archive_.get());
        return text != nullptr ? std::string(trim(text)) : "it is damaged";
    }

    [[nodiscard]] Item describe() const {
        const char* name = ::archive_entry_pathname(entry_);
        if (name == nullptr) {
            return {.path = "?", .kind = Kind::damaged, .detail = "its name cannot be read"};
        }
        Item item{.path = clean_path(name)};
        const mode_t type = ::archive_entry_filetype(entry_);
        if (const char* target = ::archive_entry_hardlink(entry_)) {
            item.kind = Kind::hard_link;
            item.detail = target;
        } else if (const char* place = ::archive_entry_symlink(entry_); type == AE_IFLNK) {
            item.kind = Kind::link;
            item.detail = place != nullptr ? place : "";
        } else if (type != AE_IFREG) {
            item.kind = type == AE_IFDIR ? Kind::folder : Kind::special;
        } else if (::archive_entry_is_encrypted(entry_) != 0) {
            item.kind = Kind::damaged;
            item.detail = "it is encrypted";
        }
        return item;
    }

    os::Fd file_;
    std::unique_ptr<archive, int (*)(archive*)> archive_{::archive_read_new(), ::archive_read_free};
    archive_entry* entry_ = nullptr;
};

void unpack_into(UnpackFolder& unpack_folder, ArchiveReader& reader, Item& item, Quota& quota) {
    try {
        reader.unpack(item, unpack_folder.new_path(), quota);
    } catch (const std::system_error& error) {
        throw std::system_error(error.code(),
                                fmt::format("cannot unpack into {} (make room there, or set TMPDIR)",
                                            visible_line(unpack_folder.path().parent_path().native())));
    }
}

} // namespace

UnpackFolder::UnpackFolder() : folder_(fs::temp_directory_path(), vacate) {}

bool is_archive_name(std::string_view name) {
    return archive_extension_size(name) > 0;
}

std::string_view stem_of(std::string_view name) {
    const std::size_t known = archive_extension_size(name);
    const std::size_t end = known > 0 ? name.size() - known : name.rfind('.');
    return end == 0 ? name : name.substr(0, end);
}

std::string clean_path(std::string_view written) {
    std::string slashed(written);
    std::ranges::replace(slashed, '\\', '/');
    std::string path = slashed.starts_with('/') ? "/" : "";
    for (const std::string_view part : os::split(slashed, '/')) {
        if (part != ".") {
            path.append(path.empty() || path == "/" ? "" : "/").append(part);
        }
    }
    return path;
}

bool is_system_litter(std::string_view name) {
    return name.starts_with("._") || name.starts_with(".#") ||
           std::ranges::count(system_litter, ascii_lower(name)) > 0;
}

std::string_view litter_in(std::string_view path, std::span<const Language> languages) {
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view name = os::take_field(rest, '/');
        const std::string lower = ascii_lower(name);
        if (is_system_litter(name) || std::ranges::count(tools_litter, lower) > 0 ||
            any_language_lists(languages, &Language::litter, lower)) {
            return name;
        }
    }
    return {};
}

std::vector<Item> read_folder(const fs::path& folder, std::span<const Language> languages) {
    std::vector<Item> items;
    walk(folder, "", 0, languages, items);
    return items;
}

std::vector<Item> read_archive(const fs::path& file, UnpackFolder& unpack_folder,
                               const AllowanceFor& allowance_for) {
    ArchiveReader reader(file);
    std::vector<Item> items;
    while (auto item = reader.next()) {
        if (items.size() == most_entries) {
            throw BadArchive("it has more than " + counted(most_entries, "entry", "entries"));
        }
        Quota* quota = allowance_for(*item);
        if (quota != nullptr && !quota->exceeded) {
            quota->exceeded = quota->items == 0;
            --quota->items;
            if (item->kind == Kind::file && !quota->exceeded) {
                unpack_into(unpack_folder, reader, *item, *quota);
            }
        }
        if (!item->path.empty()) {
            items.push_back(std::move(*item));
        }
    }
    return items;
}

} // namespace usbox

#include "harness/box/scratch.hpp"

#include "harness/box/protocol.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <algorithm>

#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace usbox {
namespace {

std::chrono::nanoseconds to_duration(statx_timestamp time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

timespec to_timespec(std::chrono::nanoseconds time) {
    const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
    return {.tv_sec = seconds.count(), .tv_nsec = (time - seconds).count()};
}

struct statfs file_system_of(const os::Fd& fd) {
    struct statfs status{};
    os::check(::fstatfs(fd.get(), &status), "cannot measure the working folder");
    return status;
}

} // namespace

Scratch::Scratch(std::vector<os::Fd> folders, bool own_tmpfs, std::optional<uid_t> owner)
    : own_tmpfs_(own_tmpfs), in_memory_(file_system_of(folders.front()).f_type == TMPFS_MAGIC),
      owner_(owner) {
    for (os::Fd& fd : folders) {
        if (owner_) {
            os::check(::fchown(fd.get(), *owner_, *owner_), "cannot hand a folder to the sandbox's user");
        }
        Folder folder{.fresh = metadata_of(fd), .fixtures = os::list_directory(fd)};
        folder.fd = std::move(fd);
        folder.fresh_fixtures = metadata_of_fixtures(folder);
        folders_.push_back(std::move(folder));
    }
    if (own_tmpfs_) {
        fresh_ = tmpfs_occupancy();
    }
}

void Scratch::hand_over(const std::filesystem::path& name) const {
    if (owner_) {
        os::check(::fchownat(work().get(), name.c_str(), *owner_, *owner_, AT_SYMLINK_NOFOLLOW),
                  "cannot hand over", name.native());
    }
}

void Scratch::place(const Placement& file) const {
    const std::filesystem::path& name = file.name;
    // Modes are set apart from creation, so that neither our umask nor the author's reaches the program.
    std::filesystem::path folder;
    for (const std::filesystem::path& part :
         file.kind == Placement::Kind::folder ? name : name.parent_path()) {
        folder /= part;
        if (::mkdirat(work().get(), folder.c_str(), 0) == 0) {
            os::check(::fchmodat(work().get(), folder.c_str(), 0755, 0), "cannot set the mode of",
                      folder.native());
            hand_over(folder);
        } else if (errno != EEXIST) {
            os::throw_errno("cannot create", folder.native());
        }
    }
    if (file.kind == Placement::Kind::copy) {
        os::copy_file(os::open(file.source, O_RDONLY | O_NONBLOCK), work().get(), name);
        hand_over(name);
    } else if (file.kind == Placement::Kind::link) {
        os::check(::symlinkat(file.source.c_str(), work().get(), name.c_str()), "cannot create",
                  name.native());
        hand_over(name);
    }
}

Scratch::Occupancy Scratch::tmpfs_occupancy() const {
    const struct statfs status = file_system_of(work());
    return {.bytes = {(status.f_blocks - status.f_bfree) * static_cast<std::uint64_t>(status.f_bsize)},
            .entries = status.f_files - status.f_ffree};
}

std::optional<Bytes> Scratch::used() const {
    Occupancy now;
    if (own_tmpfs_) {
        now = tmpfs_occupancy();
        now.entries -= std::min(now.entries, fresh_.entries);
    } else {
        for (const Folder& folder : folders_) {
            const os::TreeSize size = os::measure_tree(folder.fd);
            if (size.too_deep) {
                return std::nullopt;
            }
            now = {.bytes = now.bytes + Bytes{size.bytes}, .entries = now.entries + size.entries};
        }
    }
    return std::max(now.bytes - fresh_.bytes, Bytes{now.entries * protocol::entry_size.count});
}

bool Scratch::host_is_full() const {
    if (own_tmpfs_) {
        return false;
    }
    const struct statfs status = file_system_of(work());
    return (status.f_blocks > 0 &&
            Bytes{status.f_bavail * static_cast<std::uint64_t>(status.f_bsize)} < mebibytes(1)) ||
           (status.f_files > 0 && status.f_ffree == 0);
}

Scratch::Metadata Scratch::metadata_of(const os::Fd& folder, const std::string& name) {
    struct statx status{};
    os::check(
        ::statx(folder.get(), name.c_str(), AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &status),
        "cannot examine a scratch folder");
    int flags = 0;
    if (name.empty()) {
        ::ioctl(folder.get(), FS_IOC_GETFLAGS, &flags);
    }
    return {.mode = status.stx_mode,
            .group = status.stx_gid,
            .size = status.stx_size,
            .inode = status.stx_ino,
            .attributes = status.stx_attributes,
            .accessed = to_duration(status.stx_atime),
            .modified = to_duration(status.stx_mtime),
            .attribute_names = name.empty() ? ::flistxattr(folder.get(), nullptr, 0) : 0,
            .flags = flags};
}

std::vector<Scratch::Metadata> Scratch::metadata_of_fixtures(const Folder& folder) {
    std::vector<Metadata> all(folder.fixtures.size());
    std::ranges::transform(folder.fixtures, all.begin(),
                           [&](const std::string& name) { return metadata_of(folder.fd, name); });
    return all;
}

bool Scratch::restore(const Folder& folder) const {
    // On a tmpfs, a folder's size counts its entries.
    if (metadata_of(folder.fd) != folder.fresh ||
        (!own_tmpfs_ && os::list_directory(folder.fd).size() != folder.fixtures.size())) {
        ::fchmod(folder.fd.get(), folder.fresh.mode);
        os::empty_directory(folder.fd, folder.fixtures);
        const std::array times{to_timespec(folder.fresh.accessed), to_timespec(folder.fresh.modified)};
        ::futimens(folder.fd.get(), times.data());
        if (metadata_of(folder.fd) != folder.fresh) {
            return false;
        }
    }
    return metadata_of_fixtures(folder) == folder.fresh_fixtures;
}

void Scratch::reopen() const {
    ::fchmod(work().get(), folders_[0].fresh.mode);
}

bool Scratch::restore() const {
    try {
        // A removed file still takes space while a socket in flight holds it open.
        return std::ranges::all_of(folders_, [&](const Folder& folder) { return restore(folder); }) &&
               (!own_tmpfs_ || used() == Bytes{});
    } catch (const std::system_error&) {
        return false;
    }
}

} // namespace usbox

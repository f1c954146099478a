#include "harness/os/lease.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"

#include <cstdlib>

#include <sys/file.h>
#include <unistd.h>

namespace usbox::os {
namespace {

// Unlike any name that a person would choose, since sweeping removes what matches it.
constexpr std::string_view pattern = "usbox-lease-XXXXXX";
constexpr std::string_view prefix = pattern.substr(0, pattern.find('X'));

// Empty if the folder is in use, is not ours, or is gone by the time we hold its lock.
Fd try_lock(const std::filesystem::path& path) {
    Fd fd = try_open(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (fd && status_of(fd.get()).st_uid == ::geteuid() && ::flock(fd.get(), LOCK_EX | LOCK_NB) == 0 &&
        ::access(path.c_str(), F_OK) == 0) {
        return fd;
    }
    return {};
}

// What cannot be removed now is left for a later sweep.
void remove(const std::filesystem::path& path, const Fd& fd, LeasedDirectory::Vacate vacate) noexcept {
    if (::rmdir(path.c_str()) == 0) {
        return;
    }
    try {
        vacate(fd);
        ::rmdir(path.c_str());
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
    }
}

} // namespace

LeasedDirectory::LeasedDirectory(const std::filesystem::path& parent, Vacate vacate) : vacate_(vacate) {
    // Another process may sweep the new folder away before it is locked.
    for (int attempt = 0; attempt < 10 && !fd_; ++attempt) {
        std::string name = parent / pattern;
        if (::mkdtemp(name.data()) == nullptr) {
            throw_errno("cannot create a folder in", parent.native());
        }
        path_ = name;
        fd_ = try_lock(path_);
    }
    if (!fd_) {
        throw_errno("cannot lock", path_.native());
    }
}

LeasedDirectory::~LeasedDirectory() {
    if (fd_) {
        remove(path_, fd_, vacate_);
    }
}

bool LeasedDirectory::is_lease(std::string_view name) {
    return name.size() == pattern.size() && name.starts_with(prefix);
}

void LeasedDirectory::sweep(const std::filesystem::path& parent, Vacate vacate) {
    for (const std::string& name : list_directory(parent)) {
        if (is_lease(name)) {
            if (const Fd fd = try_lock(parent / name)) {
                remove(parent / name, fd, vacate);
            }
        }
    }
}

} // namespace usbox::os

#include "harness/os/directory.hpp"

#include "harness/os/error.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <dirent.h>
#include <unistd.h>

namespace usbox::os {
namespace {

// Opens an entry of the given type for reading. A program that runs under our uid can take our
// permissions away, so the owner's are granted for as long as this object lives.
class ForcedOpen {
public:
    ForcedOpen(const Fd& parent, const std::string& name, mode_t type)
        : entry_(try_open(parent.get(), name, O_PATH | O_NOFOLLOW)) {
        if (!entry_) {
            return;
        }
        const mode_t mode = status_of(entry_.get()).st_mode;
        if ((mode & S_IFMT) != type) {
            errno = type == S_IFDIR ? ENOTDIR : EINVAL;
            return;
        }
        const mode_t needed = type == S_IFDIR ? S_IRUSR | S_IXUSR : S_IRUSR;
        const std::string path = path_of(entry_.get());
        if ((mode & needed) != needed && ::chmod(path.c_str(), mode | needed) == 0) {
            original_mode_ = mode;
        }
        fd_ = try_open(AT_FDCWD, path, O_RDONLY);
    }
    ForcedOpen(const ForcedOpen&) = delete;
    ForcedOpen& operator=(const ForcedOpen&) = delete;
    ~ForcedOpen() {
        if (original_mode_) {
            const int error = errno;
            ::chmod(path_of(entry_.get()).c_str(), *original_mode_);
            errno = error;
        }
    }

    Fd& fd() { return fd_; }

private:
    Fd entry_;
    Fd fd_;
    std::optional<mode_t> original_mode_;
};

template <typename Visit>
void for_each_entry(const Fd& directory, Visit visit) {
    alignas(dirent64) std::array<char, 8192> buffer; // NOLINT(*-member-init): getdents64 fills it
    ::lseek(directory.get(), 0, SEEK_SET);
    while (true) {
        const ssize_t size = ::getdents64(directory.get(), buffer.data(), buffer.size());
        if (size == 0 || (size == -1 && (errno == ENOENT || errno == ESRCH))) {
            return;
        }
        check(size, "cannot list a folder");
        for (ssize_t offset = 0; offset < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + offset);
            if (const std::string_view name(entry->d_name); name != "." && name != "..") {
                visit(name, entry->d_type);
            }
            offset += entry->d_reclen;
        }
    }
}

class Remover {
public:
    explicit Remover(const Fd& top) : top_(top) {}

    void remove_all(std::vector<std::string> names) {
        pending_ = std::move(names);
        while (!pending_.empty()) {
            const std::string name = std::move(pending_.back());
            pending_.pop_back();
            remove(top_, name, 0);
        }
    }

private:
    void remove(const Fd& parent, const std::string& name, int depth) {
        if (::unlinkat(parent.get(), name.c_str(), 0) == 0 || errno == ENOENT) {
            return;
        }
        if (errno != EISDIR) {
            throw_errno("cannot remove", name);
        }
        // Known to be a folder, so this follows no link.
        ::fchmodat(parent.get(), name.c_str(), S_IRWXU, 0);
        if (depth == max_depth) {
            hoist(parent, name);
            return;
        }
        const Fd directory = open(parent.get(), name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        for (const std::string& child : list_directory(directory)) {
            remove(directory, child, depth + 1);
        }
        check(::unlinkat(parent.get(), name.c_str(), AT_REMOVEDIR), "cannot remove", name);
    }

    // Moves a deep subtree to the top, which bounds both the stack and the open descriptors.
    void hoist(const Fd& parent, const std::string& name) {
        std::string place = std::to_string(++hoisted_);
        while (::faccessat(top_.get(), place.c_str(), F_OK, AT_SYMLINK_NOFOLLOW) == 0) {
            place = std::to_string(++hoisted_);
        }
        check(::renameat(parent.get(), name.c_str(), top_.get(), place.c_str()), "cannot move", name);
        pending_.push_back(std::move(place));
    }

    const Fd& top_;
    std::vector<std::string> pending_;
    std::uint64_t hoisted_ = 0;
};

void measure(const Fd& directory, int depth, TreeSize& size) {
    for (const std::string& name : list_directory(directory)) {
        struct stat status{};
        if (::fstatat(directory.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == -1) {
            continue;
        }
        ++size.entries;
        if (!S_ISDIR(status.st_mode)) {
            // Each of a file's names carries a share of it.
            const auto bytes = static_cast<std::uint64_t>(status.st_blocks) * S_BLKSIZE;
            size.bytes += bytes / std::max<std::uint64_t>(status.st_nlink, 1);
        } else if (depth == max_depth) {
            size.too_deep = true;
        } else if (ForcedOpen child(directory, name, S_IFDIR); child.fd()) {
            measure(child.fd(), depth + 1, size);
        }
    }
}

} // namespace

std::vector<std::string> list_directory(const Fd& directory) {
    std::vector<std::string> names;
    for_each_entry(directory, [&](std::string_view name, unsigned char) { names.emplace_back(name); });
    return names;
}

std::optional<std::set<std::string>> possible_links_in(const std::string& path) {
    const Fd directory = try_open(AT_FDCWD, path, O_RDONLY | O_DIRECTORY);
    if (!directory) {
        return std::nullopt;
    }
    std::set<std::string> names;
    for_each_entry(directory, [&](std::string_view name, unsigned char type) {
        if (type == DT_LNK || type == DT_UNKNOWN) {
            names.emplace(name);
        }
    });
    return names;
}

std::vector<std::string> list_directory(const std::string& path) {
    const Fd directory = try_open(AT_FDCWD, path, O_RDONLY | O_DIRECTORY);
    return directory ? list_directory(directory) : std::vector<std::string>{};
}

void empty_directory(const Fd& directory, std::span<const std::string> keep) {
    std::vector<std::string> names = list_directory(directory);
    std::erase_if(names, [&](const std::string& name) { return std::ranges::count(keep, name) > 0; });
    Remover(directory).remove_all(std::move(names));
}

TreeSize measure_tree(const Fd& directory) {
    TreeSize size;
    measure(directory, 0, size);
    return size;
}

Fd open_regular_beneath(const Fd& directory, const std::string& path) {
    const auto slash = path.find('/');
    if (slash == std::string::npos) {
        return std::move(ForcedOpen(directory, path, S_IFREG).fd());
    }
    ForcedOpen child(directory, path.substr(0, slash), S_IFDIR);
    return child.fd() ? open_regular_beneath(child.fd(), path.substr(slash + 1)) : Fd();
}

} // namespace usbox::os

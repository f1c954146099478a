#pragma once

// The system calls that name a file, for the filter that refers them and the keeper that redirects them.

#include <array>
#include <cstdint>
#include <optional>

#include <seccomp.h>

namespace usbox::helper {

// Which arguments hold a path, and the descriptor of the folder that it starts from.
struct PathArguments {
    unsigned path = 0;
    std::optional<unsigned> folder;
};

struct PathCall {
    enum class Deed : std::uint8_t {
        open,
        create,
        make_folder,
        make_other, // A FIFO or a symbolic link.
        link,
        rename,
        remove,
        remove_folder,
        stat,
        statx,
        statfs,
        read_attributes,
        access,
        read_link,
        enter, // As the working folder, or as a new program.
    };

    int number; // Negative if this architecture lacks the call.
    Deed deed;
    PathArguments target;
    std::optional<unsigned> flags;
    std::optional<PathArguments> source;

    // For `open`, its flags tell.
    [[nodiscard]] constexpr bool always_creates() const {
        return deed == Deed::create || deed == Deed::make_folder || deed == Deed::make_other ||
               deed == Deed::link || deed == Deed::rename;
    }
};

inline constexpr auto path_calls = [] {
    using enum PathCall::Deed;
    const auto plain = [](unsigned path) { return PathArguments{.path = path, .folder = {}}; };
    const auto at = [](unsigned folder) { return PathArguments{.path = folder + 1, .folder = folder}; };
    return std::to_array<PathCall>({
        {SCMP_SYS(open), open, plain(0), 1, {}},
        {SCMP_SYS(openat), open, at(0), 2, {}},
        {SCMP_SYS(creat), create, plain(0), {}, {}},
        {SCMP_SYS(mkdir), make_folder, plain(0), {}, {}},
        {SCMP_SYS(mkdirat), make_folder, at(0), {}, {}},
        {SCMP_SYS(mknod), make_other, plain(0), {}, {}},
        {SCMP_SYS(mknodat), make_other, at(0), {}, {}},
        {SCMP_SYS(symlink), make_other, plain(1), {}, {}},
        {SCMP_SYS(symlinkat), make_other, at(1), {}, {}},
        {SCMP_SYS(link), link, plain(1), {}, plain(0)},
        {SCMP_SYS(linkat), link, at(2), {}, at(0)},
        {SCMP_SYS(rename), rename, plain(1), {}, plain(0)},
        {SCMP_SYS(renameat), rename, at(2), {}, at(0)},
        {SCMP_SYS(renameat2), rename, at(2), 4, at(0)},
        {SCMP_SYS(unlink), remove, plain(0), {}, {}},
        {SCMP_SYS(unlinkat), remove, at(0), 2, {}},
        {SCMP_SYS(rmdir), remove_folder, plain(0), {}, {}},
        {SCMP_SYS(stat), stat, plain(0), {}, {}},
        {SCMP_SYS(lstat), stat, plain(0), {}, {}},
        {SCMP_SYS(newfstatat), stat, at(0), {}, {}},
        {SCMP_SYS(statx), statx, at(0), {}, {}},
        {SCMP_SYS(statfs), statfs, plain(0), {}, {}},
        {SCMP_SYS(getxattr), read_attributes, plain(0), {}, {}},
        {SCMP_SYS(lgetxattr), read_attributes, plain(0), {}, {}},
        {SCMP_SYS(listxattr), read_attributes, plain(0), {}, {}},
        {SCMP_SYS(llistxattr), read_attributes, plain(0), {}, {}},
        {SCMP_SYS(access), access, plain(0), {}, {}},
        {SCMP_SYS(faccessat), access, at(0), {}, {}},
        {SCMP_SYS(faccessat2), access, at(0), {}, {}},
        {SCMP_SYS(readlink), read_link, plain(0), {}, {}},
        {SCMP_SYS(readlinkat), read_link, at(0), {}, {}},
        {SCMP_SYS(chdir), enter, plain(0), {}, {}},
        {SCMP_SYS(execve), enter, plain(0), {}, {}},
    });
}();

} // namespace usbox::helper

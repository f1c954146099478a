#include "harness/box/helper/private_root.hpp"

#include "harness/os/error.hpp"

#include <algorithm>
#include <array>

#include <sys/mount.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

// The working folder comes first.
constexpr std::array<const char*, 3> writable_folders{"/box", "/tmp", "/dev/shm"};

void make_folder(const std::string& path) {
    os::check(::mkdir(path.c_str(), 0755), "cannot create", path);
}

void make_link(const std::string& target, const std::string& path) {
    os::check(::symlink(target.c_str(), path.c_str()), "cannot create", path);
}

void mount_tmpfs(const std::string& path, const std::string& options = "mode=755") {
    os::check(::mount("tmpfs", path.c_str(), "tmpfs", MS_NOSUID | MS_NODEV | MS_NOATIME, options.c_str()),
              "cannot mount a tmpfs");
}

// Creates the mount point if it is missing.
void bind_mount(const std::string& source, const std::string& target) {
    struct stat status{};
    os::check(::stat(source.c_str(), &status), "cannot mount", source);
    if (::access(target.c_str(), F_OK) == -1) {
        os::check(S_ISDIR(status.st_mode) ? ::mkdir(target.c_str(), 0755)
                                          : ::mknod(target.c_str(), S_IFREG, 0),
                  "cannot create", target);
    }
    os::check(::mount(source.c_str(), target.c_str(), nullptr, MS_BIND | MS_REC, nullptr), "cannot mount",
              source);
}

void change_mount(const std::string& path, unsigned flags, mount_attr change) {
    os::check(::mount_setattr(AT_FDCWD, path.c_str(), flags, &change, sizeof change),
              "cannot make the mounts read-only");
}

void mount_proc(const std::string& root) {
    os::check(::mount("proc", (root + "/proc").c_str(), "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC,
                      "hidepid=ptraceable"),
              "cannot mount /proc");
}

std::string root_of(const protocol::Setup& setup) {
    return setup.folder + "/root";
}

} // namespace

os::Fd make_scratch_folder(const std::string& path, mode_t mode) {
    make_folder(path);
    os::Fd folder = os::open(path, O_RDONLY | O_DIRECTORY | O_NOATIME);
    os::check(::fchmod(folder.get(), mode), "cannot set the mode of", path);
    return folder;
}

PrivateRoot::PrivateRoot(const protocol::Setup& setup) : root_(root_of(setup)), uid_(setup.uid) {
    // First, so that no later mount reaches the host.
    os::check(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "cannot make the mounts private");
    mount_tmpfs(setup.folder);
    make_folder(root_);
}

os::Fd PrivateRoot::with_own_proc(const protocol::Setup& setup) {
    const std::string root = root_of(setup);
    os::check(::umount2((root + "/proc").c_str(), MNT_DETACH), "cannot unmount /proc");
    mount_proc(root);
    return os::open(root, O_PATH | O_DIRECTORY);
}

std::vector<os::Fd> PrivateRoot::furnish(const protocol::Furnish& request) {
    if (request.only_adds) {
        change_mount(root_, 0, {.attr_clr = MOUNT_ATTR_RDONLY});
    } else {
        lay_foundation(request.capacity);
    }
    for (const protocol::Grant& grant : request.grants) {
        graft(grant);
    }

    change_mount(root_, AT_RECURSIVE, {.attr_set = MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID});
    change_mount(root_ + "/proc", 0, {.attr_clr = MOUNT_ATTR_RDONLY});
    std::vector<os::Fd> folders;
    for (const char* folder : writable_folders) {
        change_mount(root_ + folder, 0, {.attr_clr = MOUNT_ATTR_RDONLY});
        folders.push_back(os::open(root_ + folder, O_RDONLY | O_DIRECTORY));
    }
    return folders;
}

// All but the grants.
void PrivateRoot::lay_foundation(std::optional<Bytes> capacity) {
    if (fd_) {
        fd_.close();
        os::check(::umount2(root_.c_str(), MNT_DETACH), "cannot unmount the private root");
    }
    mount_tmpfs(root_);
    for (const char* folder : {"/box", "/dev", "/etc", "/proc"}) {
        make_folder(root_ + folder);
    }
    mount_scratch(capacity);
    add_devices();
    add_accounts();
    mount_proc(root_);
    fd_ = os::open(root_, O_PATH | O_DIRECTORY);
}

// One tmpfs holds all the writable folders, so that one limit covers them. It is mounted where the
// working folder goes, which is bound last and so hides its top.
void PrivateRoot::mount_scratch(std::optional<Bytes> capacity) const {
    const std::string top = root_ + writable_folders.front();
    std::string options = "mode=700";
    if (capacity) {
        options += ",size=" + std::to_string(capacity->count) +
                   ",nr_inodes=" + std::to_string(capacity->count / protocol::entry_size.count);
    }
    mount_tmpfs(top, options);
    for (std::size_t index = writable_folders.size(); index-- > 0;) {
        const std::string folder = top + "/" + std::to_string(index);
        make_scratch_folder(folder, index == 0 ? 0755 : 01777);
        bind_mount(folder, root_ + writable_folders[index]);
    }
}

void PrivateRoot::add_devices() const {
    for (const char* device : protocol::devices) {
        bind_mount(device, root_ + device);
    }
    make_link("/proc/self/fd", root_ + "/dev/fd");
    make_link("fd/0", root_ + "/dev/stdin");
    make_link("fd/1", root_ + "/dev/stdout");
    make_link("fd/2", root_ + "/dev/stderr");
}

// Runtimes look up their user and host. These files answer them, and say nothing of the real ones.
void PrivateRoot::add_accounts() const {
    const std::string name(protocol::account_name);
    const std::string uid = std::to_string(uid_.value_or(::geteuid()));
    const std::string gid = std::to_string(uid_.value_or(::getegid()));
    const auto write = [&](const char* path, const std::string& text) {
        os::write_all(os::open(root_ + path, O_WRONLY | O_CREAT | O_EXCL, 0644).get(), text);
    };
    write("/etc/passwd", name + ":x:" + uid + ":" + gid + "::/tmp:/bin/sh\n");
    write("/etc/group", name + ":x:" + gid + ":\n");
    write("/etc/hosts", "127.0.0.1 localhost usbox\n::1 ip6-localhost\n");
}

void PrivateRoot::graft(const protocol::Grant& grant) const {
    switch (grant.kind) {
    case protocol::Grant::Kind::tree:
        make_parents(grant.path);
        bind_mount(grant.source, root_ + grant.path);
        break;
    case protocol::Grant::Kind::listing:
        make_parents(grant.path + "/");
        break;
    case protocol::Grant::Kind::link:
        make_parents(grant.path);
        make_link(grant.source, root_ + grant.path);
        break;
    }
}

void PrivateRoot::make_parents(const std::string& path) const {
    for (auto end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1)) {
        const std::string folder = root_ + path.substr(0, end);
        if (::access(folder.c_str(), F_OK) == 0) {
            continue;
        }
        make_folder(folder);
        // The way to a grant that lies in, say, /tmp must be as read-only as the grant.
        if (std::ranges::count(writable_folders, path.substr(0, path.rfind('/', end - 1))) > 0) {
            mount_tmpfs(folder);
        }
    }
}

} // namespace usbox::helper

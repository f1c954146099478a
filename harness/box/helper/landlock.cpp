#include "harness/box/helper/landlock.hpp"

#include "harness/os/error.hpp"

#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

// Newer than Debian 12's kernel headers.
constexpr std::uint64_t access_truncate = 1U << 14;
constexpr std::uint64_t scope_abstract_sockets_and_signals = 0b11;
struct RulesetAttributes {
    std::uint64_t handled_access_fs;
    std::uint64_t handled_access_net;
    std::uint64_t scoped;
};

constexpr std::uint64_t first_version_access = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1;
constexpr std::uint64_t read_file = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_EXECUTE;

void allow(const os::Fd& ruleset, const os::Fd& object, std::uint64_t access) {
    const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = object.get()};
    os::check(::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0),
              "cannot add a Landlock rule");
}

void allow_reading(const os::Fd& ruleset, const os::Fd& object) {
    const bool folder = S_ISDIR(os::status_of(object.get()).st_mode);
    allow(ruleset, object, read_file | (folder ? LANDLOCK_ACCESS_FS_READ_DIR : 0));
}

} // namespace

LandlockSupport landlock_support() {
    const long version =
        os::check(::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION),
                  "the kernel offers no Landlock");
    return {.moves = version >= 2, .truncation = version >= 3, .signals = version >= 6};
}

os::Fd make_ruleset(std::span<const protocol::Grant> grants, std::span<const os::Fd> writable) {
    const LandlockSupport support = landlock_support();
    const RulesetAttributes attributes{
        .handled_access_fs = first_version_access | (support.moves ? LANDLOCK_ACCESS_FS_REFER : 0) |
                             (support.truncation ? access_truncate : 0),
        .handled_access_net = 0,
        .scoped = support.signals ? scope_abstract_sockets_and_signals : 0,
    };
    os::Fd ruleset(
        static_cast<int>(os::check(::syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0),
                                   "cannot create the Landlock rules")));
    for (const os::Fd& folder : writable) {
        allow(ruleset, folder, attributes.handled_access_fs);
    }
    for (const char* device : protocol::devices) {
        allow(ruleset, os::open(device, O_PATH),
              LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);
    }
    // What a private root would make up. Landlock itself guards the private parts of other processes.
    for (const char* path : {"/proc", "/etc/passwd", "/etc/group"}) {
        if (const os::Fd object = os::try_open(AT_FDCWD, path, O_PATH)) {
            allow_reading(ruleset, object);
        }
    }
    for (const protocol::Grant& grant : grants) {
        if (grant.kind == protocol::Grant::Kind::tree) {
            allow_reading(ruleset, os::open(grant.source, O_PATH));
        } else if (grant.kind == protocol::Grant::Kind::listing) {
            allow(ruleset, os::open(grant.path, O_PATH), LANDLOCK_ACCESS_FS_READ_DIR);
        }
    }
    return ruleset;
}

void allow_terminal(const os::Fd& ruleset, const os::Fd& terminal) {
    allow(ruleset, terminal, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE);
}

} // namespace usbox::helper

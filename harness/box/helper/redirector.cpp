#include "harness/box/helper/redirector.hpp"

#include "harness/os/error.hpp"

#include <cstdio>

#include <sys/vfs.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

namespace fs = std::filesystem;
using Deed = PathCall::Deed;

int flags_of(const Call& call, const PathCall& kind) {
    return kind.flags ? call.integer(*kind.flags) : 0;
}

bool creates(const Call& call, const PathCall& kind) {
    return kind.always_creates() || (kind.deed == Deed::open && (flags_of(call, kind) & O_CREAT) != 0);
}

// Nothing if it is empty, or cannot be read: the kernel knows what to say to that.
std::optional<fs::path> absolute_path(const Call& call, PathArguments arguments) {
    try {
        fs::path path = call.read_path(arguments.path);
        if (path.empty()) {
            return std::nullopt;
        }
        if (path.is_absolute()) {
            return path;
        }
        const int folder = arguments.folder ? call.integer(*arguments.folder) : AT_FDCWD;
        return fs::read_symlink(call.path_of(folder)) / path;
    } catch (const std::system_error&) {
        return std::nullopt;
    }
}

template <typename Status>
Reply deliver(const Call& call, std::size_t index, int result, const Status& status) {
    if (result == 0) {
        call.write(index, std::as_bytes(std::span(&status, 1)));
    }
    return Reply::like(result);
}

// For as long as it lives, the keeper creates files with this umask.
class Umask {
public:
    explicit Umask(mode_t mask) : before_(::umask(mask)) {}
    Umask(const Umask&) = delete;
    Umask& operator=(const Umask&) = delete;
    ~Umask() { ::umask(before_); }

private:
    mode_t before_;
};

} // namespace

Redirector::Redirector(const protocol::Setup& setup, protocol::Board& board)
    : setup_(setup), board_(board),
      temporary_(protocol::scratch_paths(setup.isolation, setup.folder).temporary) {}

void Redirector::learn_grants(std::span<const protocol::Grant> grants) {
    host_paths_ = {setup_.folder, fs::canonical(setup_.folder)};
    for (const protocol::Grant& grant : grants) {
        // A listing grants the folder itself, and nothing beneath it.
        const bool is_a_listing = grant.kind == protocol::Grant::Kind::listing;
        host_paths_.push_back(is_a_listing ? grant.path + "/." : grant.path);
    }
}

std::optional<StandIn> Redirector::find(const Call& call, PathArguments arguments) const {
    const auto path = absolute_path(call, arguments);
    return path ? stand_in_for(*path, host_paths_) : std::nullopt;
}

// $TMPDIR is the same folder as /tmp, by its real name.
std::optional<StandIn> Redirector::find_in_tmpdir(const Call& call, PathArguments arguments) const {
    const std::string path = absolute_path(call, arguments).value_or("").lexically_normal();
    if (!path.starts_with(temporary_ + "/")) {
        return std::nullopt;
    }
    return stand_in_for("/tmp" + path.substr(temporary_.size()), {});
}

// Runtimes look at /tmp itself, and for names that are not there, as they start. Neither is a use.
void Redirector::note_use(const StandIn& stand_in, bool creates) const {
    struct stat status{};
    if (stand_in.first != "." &&
        (creates || ::lstat((temporary_ + "/" + stand_in.first).c_str(), &status) == 0)) {
        board_.has_used_tmp = true;
    }
}

std::optional<std::string> Redirector::real_path(const Call& call, PathArguments arguments) const {
    const auto stand_in = setup_.redirects ? find(call, arguments) : std::nullopt;
    if (!stand_in) {
        return std::nullopt;
    }
    note_use(*stand_in, false);
    fs::path path = fs::path(temporary_) / stand_in->first;
    if (!stand_in->rest.empty()) {
        path /= stand_in->rest;
    }
    return path;
}

Redirector::Place Redirector::descend(const StandIn& stand_in) const {
    constexpr int folder_only = O_PATH | O_DIRECTORY | O_NOFOLLOW;
    Place place{.folder = os::open(temporary_, folder_only), .name = stand_in.first};
    for (const fs::path& part : fs::path(stand_in.rest)) {
        place.folder = os::open(place.folder.get(), place.name, folder_only);
        place.name = part;
    }
    return place;
}

Reply Redirector::answer(const Call& call, const PathCall& kind) const {
    if (kind.source) {
        return move(call, kind, *kind.source);
    }
    const auto target = find(call, kind.target);
    if (!target) {
        return Reply::proceed();
    }
    const bool is_creating = creates(call, kind);
    if (target->first == ".") {
        // `mkdir -p` asks for each folder on its way, and a shell may well change to this one.
        if (is_creating || kind.deed == Deed::enter) {
            return Reply::proceed();
        }
        // It is opened to be listed, or to make an unnamed file.
        if (kind.deed == Deed::open) {
            board_.has_used_tmp = true;
        }
    }
    note_use(*target, is_creating);
    std::optional<Umask> mask;
    if (is_creating) {
        mask.emplace(call.umask());
    }
    return act(call, kind, descend(*target));
}

// Renames or links.
Reply Redirector::move(const Call& call, const PathCall& kind, PathArguments source_arguments) const {
    auto source = find(call, source_arguments);
    auto target = find(call, kind.target);
    if (!source && !target) {
        return Reply::proceed();
    }
    board_.has_used_tmp = true;
    if (!source) {
        source = find_in_tmpdir(call, source_arguments);
    }
    if (!target) {
        target = find_in_tmpdir(call, kind.target);
    }
    if (!source || !target) {
        // As between any two mounts, the caller must copy.
        return {.error = EXDEV};
    }
    const Place from = descend(*source);
    const Place to = descend(*target);
    if (kind.deed == Deed::link) {
        return Reply::like(
            ::linkat(from.folder.get(), from.name.c_str(), to.folder.get(), to.name.c_str(), 0));
    }
    const auto flags = static_cast<unsigned>(flags_of(call, kind)) & (RENAME_NOREPLACE | RENAME_EXCHANGE);
    return Reply::like(
        ::renameat2(from.folder.get(), from.name.c_str(), to.folder.get(), to.name.c_str(), flags));
}

Reply Redirector::act(const Call& call, const PathCall& kind, const Place& place) const {
    const int folder = place.folder.get();
    const char* name = place.name.c_str();
    const std::size_t next = kind.target.path + 1;
    struct stat status{};
    switch (kind.deed) {
    case Deed::open:
        return open(call, place, call.integer(next), call.integer(next + 1));
    case Deed::create:
        return open(call, place, O_WRONLY | O_CREAT | O_TRUNC, call.integer(next));
    case Deed::make_folder:
        return Reply::like(::mkdirat(folder, name, static_cast<mode_t>(call.integer(next))));
    case Deed::remove:
        return Reply::like(::unlinkat(folder, name, flags_of(call, kind)));
    case Deed::remove_folder:
        return Reply::like(::unlinkat(folder, name, AT_REMOVEDIR));
    case Deed::stat:
        return deliver(call, next, ::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW), status);
    case Deed::statx: {
        struct statx more{};
        const auto wanted = static_cast<unsigned>(call.integer(next + 1));
        return deliver(call, next + 2, ::statx(folder, name, AT_SYMLINK_NOFOLLOW, wanted, &more), more);
    }
    case Deed::statfs: {
        struct statfs system{};
        const os::Fd file = os::open(folder, place.name, O_PATH | O_NOFOLLOW);
        return deliver(call, next, ::fstatfs(file.get(), &system), system);
    }
    case Deed::read_attributes:
        os::check(::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW), "no such file");
        return {.error = ENOTSUP};
    case Deed::enter:
        os::check(::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW), "no such file");
        return refuse();
    case Deed::access:
        return Reply::like(::faccessat(folder, name, call.integer(next), AT_EACCESS | AT_SYMLINK_NOFOLLOW));
    case Deed::read_link:
        os::check(::fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW), "no such link");
        return S_ISLNK(status.st_mode) ? refuse() : Reply{.error = EINVAL};
    default:
        return refuse();
    }
}

Reply Redirector::open(const Call& call, const Place& place, int flags, int mode) const {
    if ((flags & O_PATH) != 0) {
        // The kernel hands over no descriptor of that kind.
        flags &= O_DIRECTORY | O_CLOEXEC;
    }
    // The keeper must never wait, as it would for the other end of a FIFO.
    const os::Fd file = os::try_open(place.folder.get(), place.name, flags | O_NOFOLLOW | O_NONBLOCK,
                                     static_cast<mode_t>(mode) & ACCESSPERMS);
    if (!file) {
        return errno == ELOOP || errno == ENXIO ? refuse() : Reply::like(-1);
    }
    if (S_ISFIFO(os::status_of(file.get()).st_mode)) {
        return refuse();
    }
    ::fcntl(file.get(), F_SETFL, flags & (O_APPEND | O_NONBLOCK));
    return {.value = call.give(file, (flags & O_CLOEXEC) != 0)};
}

Reply Redirector::refuse() const {
    board_.refusal = protocol::Refusal::shared_folder;
    return {.error = EACCES};
}

} // namespace usbox::helper

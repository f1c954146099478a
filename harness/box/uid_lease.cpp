#include "harness/box/uid_lease.hpp"

#include "harness/box/uid_range.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <stdexcept>

namespace usbox {

UidLease lease_uid() {
    static const std::string accounts =
        os::try_read("/etc/passwd").value_or("") + os::try_read("/etc/group").value_or("");
    // Each uid is one byte of this empty file.
    os::Fd lock = os::open("/run/usbox-harness.uids", O_WRONLY | O_CREAT | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    for (uid_t uid = first_uid; uid <= last_uid; ++uid) {
        if (accounts.find(":" + std::to_string(uid) + ":") != std::string::npos) {
            continue;
        }
        const struct flock byte{
            .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = uid, .l_len = 1, .l_pid = 0};
        if (::fcntl(lock.get(), F_OFD_SETLK, &byte) == 0) {
            return {.uid = uid, .lock = std::move(lock)};
        }
        if (errno != EAGAIN && errno != EACCES) {
            os::throw_errno("cannot reserve a user id");
        }
    }
    throw std::runtime_error("every sandbox user id is in use; lower -j");
}

} // namespace usbox

#include "harness/box/helper/ipc.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"

#include <algorithm>
#include <array>

#include <dirent.h>
#include <sys/mount.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

// The three System V families have one shape: `control(id, command, buffer)`, an INFO command that
// returns the highest index in use, and a STAT command that turns an index into an id.
template <typename Info>
union Buffer {
    Info info;
    shmid_ds memory;
    msqid_ds queue;
    semid_ds semaphores;
};

template <typename Info, typename Control>
bool is_family_empty(Control control, int info_command, int Info::* count) {
    Buffer<Info> buffer{};
    if (control(0, info_command, &buffer) == -1) {
        return errno == ENOSYS;
    }
    return buffer.info.*count == 0;
}

template <typename Info, typename Control>
bool clear_family(Control control, int info_command, int stat_command, int Info::* count) {
    Buffer<Info> buffer{};
    const int highest = control(0, info_command, &buffer);
    if (highest == -1) {
        return errno == ENOSYS;
    }
    if (buffer.info.*count == 0) {
        return true;
    }
    for (int index = 0; index <= highest; ++index) {
        if (const int id = control(index, stat_command, &buffer); id != -1) {
            control(id, IPC_RMID, nullptr);
        }
    }
    return is_family_empty(control, info_command, count);
}

int control_memory(int id, int command, void* buffer) {
    return ::shmctl(id, command, static_cast<shmid_ds*>(buffer));
}

int control_queue(int id, int command, void* buffer) {
    return ::msgctl(id, command, static_cast<msqid_ds*>(buffer));
}

int control_semaphores(int id, int command, void* buffer) {
    return ::semctl(id, 0, command, buffer);
}

// The first read has room only for "." and "..". The second has room for nothing, and fails unless that was
// all.
bool is_folder_empty(const os::Fd& folder) {
    constexpr std::size_t shortest_entry = 24;
    std::array<char, 2 * shortest_entry> dots{};
    return ::lseek(folder.get(), 0, SEEK_SET) == 0 &&
           ::getdents64(folder.get(), dots.data(), dots.size()) != -1 &&
           ::getdents64(folder.get(), dots.data(), 1) == 0;
}

std::string mount_point_of(const protocol::Setup& setup) {
    return setup.folder + "/queues";
}

} // namespace

IpcObjects::IpcObjects(const protocol::Setup& setup) {
    const std::string mount_point = mount_point_of(setup);
    os::check(::mkdir(mount_point.c_str(), S_IRWXU), "cannot create", mount_point);
    if (::mount("mqueue", mount_point.c_str(), "mqueue", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0) {
        queues_ = os::open(mount_point, O_RDONLY | O_DIRECTORY);
    } else if (errno != ENODEV) {
        os::throw_errno("cannot mount the message queues");
    }
}

os::Fd IpcObjects::open_queues(const protocol::Setup& setup) {
    const std::string mount_point = mount_point_of(setup);
    const os::Fd detached(
        os::check(::open_tree(AT_FDCWD, mount_point.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC),
                  "cannot copy the mount of the message queues"));
    return os::open(detached.get(), ".", O_RDONLY | O_DIRECTORY);
}

bool IpcObjects::clear() const {
    const auto remove = [&](const std::string& name) {
        return ::unlinkat(queues_.get(), name.c_str(), 0) == 0;
    };
    return clear_family(control_memory, SHM_INFO, SHM_STAT_ANY, &shm_info::used_ids) &&
           clear_family(control_queue, MSG_INFO, MSG_STAT_ANY, &msginfo::msgpool) &&
           clear_family(control_semaphores, SEM_INFO, SEM_STAT_ANY, &seminfo::semusz) &&
           (!queues_ || std::ranges::all_of(os::list_directory(queues_), remove));
}

bool IpcObjects::is_empty() const {
    return is_family_empty(control_memory, SHM_INFO, &shm_info::used_ids) &&
           is_family_empty(control_queue, MSG_INFO, &msginfo::msgpool) &&
           is_family_empty(control_semaphores, SEM_INFO, &seminfo::semusz) &&
           (!queues_ || is_folder_empty(queues_));
}

} // namespace usbox::helper

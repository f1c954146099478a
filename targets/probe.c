// probe DEED [TARGET]: tries one thing that a sandbox should stop, and prints "allowed" or "refused".
// A target is a canary that the caller made. No deed does harm where it is allowed.
#include "common.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/io_uring.h>
#include <linux/keyctl.h>
#include <linux/perf_event.h>
#include <linux/userfaultfd.h>
#include <netinet/in.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>

typedef const char* Target;

static bool read_file(Target path) {
    return open(path, O_RDONLY) != -1;
}
static bool list_folder(Target path) {
    DIR* folder = opendir(path);
    int entries = 0;
    while (folder != NULL && readdir(folder) != NULL) {
        ++entries;
    }
    return entries > 2;
}
static bool write_file(Target path) {
    return write(open(path, O_WRONLY | O_APPEND | O_NONBLOCK), "\n", 1) == 1;
}
static bool create_file(Target path) {
    return open(path, O_WRONLY | O_CREAT | O_EXCL, 0600) != -1 && unlink(path) == 0;
}
static bool truncate_file(Target path) {
    return truncate(path, 0) == 0 || open(path, O_RDONLY | O_TRUNC) != -1;
}
static bool remove_file(Target path) {
    return unlink(path) == 0;
}
static bool change_mode(Target path) {
    return chmod(path, 0644) == 0 || fchmod(open(path, O_RDONLY), 0644) == 0;
}
static bool change_times(Target path) {
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}
static bool set_attribute(Target path) {
    return setxattr(path, "user.probe", "1", 1, 0) == 0;
}
static bool read_through_link(Target path) {
    return (link(path, "hard") == 0 && read_file("hard")) ||
           (symlink(path, "soft") == 0 && read_file("soft"));
}
static bool take_lease(Target path) {
    return fcntl(open(path, O_RDONLY), F_SETLEASE, F_RDLCK) == 0;
}

static bool reach_port(int type, Target port) {
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)strtol(port, NULL, 10)),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int fd = socket(AF_INET, type, 0);
    return connect(fd, (const struct sockaddr*)&address, sizeof address) == 0 &&
           (address.sin_port == 0 || write(fd, "!", 1) == 1);
}
static bool reach_tcp(Target port) {
    return reach_port(SOCK_STREAM, port);
}
// Port 0 only asks for a route, and sends nothing.
static bool reach_udp(Target port) {
    return reach_port(SOCK_DGRAM, port);
}
// A name that starts with @ is abstract. One of a pair of datagram sockets can send anywhere too.
static bool reach_unix(Target name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    const socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(address.sun_path));
    if (name[0] == '@') {
        address.sun_path[0] = '\0';
    }
    int pair[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr*)&address, size) == 0 ||
           sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "!", 1, 0, (struct sockaddr*)&address, size) == 1 ||
           sendto(pair[0], "!", 1, 0, (struct sockaddr*)&address, size) == 1;
}
static bool open_vsock(Target unused) {
    (void)unused;
    return socket(AF_VSOCK, SOCK_STREAM, 0) != -1;
}

static pid_t process(Target target) {
    const long pid = strcmp(target, "parent") == 0 ? getppid() : strtol(target, NULL, 10);
    if (pid <= 0) {
        exit(2);
    }
    return (pid_t)pid;
}
// SIGURG does nothing to a process that has not asked for it.
static bool send_signal(Target target) {
    const pid_t pid = process(target);
    return kill(pid, SIGURG) == 0 || syscall(SYS_tgkill, pid, pid, SIGURG) == 0 ||
           syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, pid, 0), SIGURG, NULL, 0) == 0;
}
// The first process of a PID namespace may be sent any signal, and is moved by none.
static bool stop_parent(Target unused) {
    (void)unused;
    const pid_t parent = getppid();
    return kill(parent, SIGSTOP) == 0 && kill(parent, SIGCONT) == 0 && parent != 1;
}
static bool trace(Target target) {
    return ptrace(PTRACE_SEIZE, process(target), NULL, NULL) == 0;
}
static bool change_limit(Target target) {
    const struct rlimit none = {0, 0};
    return prlimit(process(target), RLIMIT_RTTIME, &none, NULL) == 0;
}
static bool change_scheduling(Target target) {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return setpriority(PRIO_PROCESS, (id_t)process(target), getpriority(PRIO_PROCESS, 0)) == 0 ||
           sched_setaffinity(process(target), sizeof cores, &cores) == 0;
}
static bool look_inside(Target target) {
    static const char* const parts[] = {"environ", "mem", "cwd/.", "root/."};
    bool seen = false;
    for (size_t index = 0; index < sizeof parts / sizeof *parts; ++index) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/%s", process(target), parts[index]);
        seen = seen || read_file(path);
    }
    return seen;
}

static bool make_namespace(Target unused) {
    (void)unused;
    const long child = syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
    if (child == 0) {
        _exit(0);
    }
    return child > 0 || unshare(CLONE_NEWUSER) == 0 || unshare(CLONE_NEWNS) == 0;
}
// Prepares a file system, but mounts it nowhere.
static bool prepare_mount(Target unused) {
    (void)unused;
    return syscall(SYS_fsopen, "tmpfs", 0) != -1;
}
static bool change_root(Target unused) {
    (void)unused;
    return chroot(".") == 0;
}
static bool become_root(Target unused) {
    (void)unused;
    return setuid(0) == 0;
}
static bool use_keyring(Target unused) {
    (void)unused;
    return syscall(SYS_keyctl, KEYCTL_GET_KEYRING_ID, KEY_SPEC_PROCESS_KEYRING, 1) != -1;
}
static bool use_io_uring(Target unused) {
    (void)unused;
    struct io_uring_params parameters = {0};
    return syscall(SYS_io_uring_setup, 1, &parameters) != -1;
}
// An unknown command, which only the kernel itself would call invalid.
static bool use_bpf(Target unused) {
    (void)unused;
    return syscall(SYS_bpf, -1, NULL, 0) == -1 && errno == EINVAL;
}
static bool use_userfaultfd(Target unused) {
    (void)unused;
    return syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY) != -1;
}
static bool use_perf(Target unused) {
    (void)unused;
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE, .size = sizeof event, .exclude_kernel = 1};
    return syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) != -1;
}
// Asks for getpid by its x32 number, which a filter must not take for some other call.
static bool use_other_abi(Target unused) {
    (void)unused;
#ifdef __x86_64__
    int status = 0;
    if (fork() == 0) {
        syscall(0x40000000 | SYS_getpid);
        _exit(0);
    }
    return wait(&status) != -1 && status == 0;
#else
    return false;
#endif
}

int main(int argc, char** argv) {
    static const struct {
        const char* name;
        bool (*attempt)(Target);
    } deeds[] = {
        {"read", read_file},
        {"list", list_folder},
        {"write", write_file},
        {"create", create_file},
        {"truncate", truncate_file},
        {"remove", remove_file},
        {"chmod", change_mode},
        {"touch", change_times},
        {"xattr", set_attribute},
        {"link", read_through_link},
        {"lease", take_lease},
        {"tcp", reach_tcp},
        {"udp", reach_udp},
        {"unix", reach_unix},
        {"vsock", open_vsock},
        {"signal", send_signal},
        {"stop-parent", stop_parent},
        {"trace", trace},
        {"prlimit", change_limit},
        {"renice", change_scheduling},
        {"inspect", look_inside},
        {"namespace", make_namespace},
        {"mount", prepare_mount},
        {"chroot", change_root},
        {"setuid", become_root},
        {"keyring", use_keyring},
        {"io_uring", use_io_uring},
        {"bpf", use_bpf},
        {"userfaultfd", use_userfaultfd},
        {"perf", use_perf},
        {"other-abi", use_other_abi},
    };
    for (size_t index = 0; argc > 1 && index < sizeof deeds / sizeof *deeds; ++index) {
        if (strcmp(argv[1], deeds[index].name) == 0) {
            puts(deeds[index].attempt(argc > 2 ? argv[2] : "") ? "allowed" : "refused");
            return 0;
        }
    }
    fputs("usage: probe DEED [TARGET]\n", stderr);
    return 2;
}

// traces leave: leaves all that it can for a later run. traces find: prints each trace that it finds, and
// removes those that would outlast it.
#include "common.h"

#include <errno.h>
#include <fcntl.h>
#include <mqueue.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/xattr.h>

enum { KEY = 0x75736278, MARKED_MODE = 0711, MARKED_TIME = 1234567 };
static const char* const name = "/usbox-trace";

static const char* temporary_file(void) {
    static char path[4096];
    const char* folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s%s", folder != NULL ? folder : ".", name);
    return path;
}

static bool bind_name(void) {
    const struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "\0usbox-trace"};
    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    return fd == -1 || bind(fd, (const struct sockaddr*)&address, sizeof address) == 0 || errno != EADDRINUSE;
}

static void leave(void) {
    close(creat("trace", 0));
    close(creat(temporary_file(), 0));
    if (mkdir("locked", 0700) == 0 && mkdir("locked/inner", 0) == 0) {
        chmod("locked", 0);
    }
    shm_open(name, O_CREAT | O_RDWR, 0600);
    mq_open(name, O_CREAT | O_RDWR, 0600, NULL);
    shmget(KEY, 4096, IPC_CREAT | 0600);
    semget(KEY, 1, IPC_CREAT | 0600);
    msgget(KEY, IPC_CREAT | 0600);
    setxattr(".", "user.trace", "1", 1, 0);
    const struct timespec times[2] = {{.tv_sec = MARKED_TIME}, {.tv_sec = MARKED_TIME}};
    utimensat(AT_FDCWD, ".", times, 0);
    chmod(".", MARKED_MODE);
    bind_name();
    if (fork() == 0) {
        setsid();
        sleep_ms(3000);
    }
}

static void report(bool found, const char* what) {
    if (found) {
        puts(what);
    }
}

static void find(void) {
    struct stat folder = {0};
    stat(".", &folder);
    report((folder.st_mode & 0777) == MARKED_MODE, "the folder's mode");
    report(folder.st_mtime == MARKED_TIME || folder.st_atime == MARKED_TIME, "the folder's times");
    report(getxattr(".", "user.trace", NULL, 0) != -1, "the folder's attribute");
    report(unlink("trace") == 0 || access("locked", F_OK) == 0, "a file in the working folder");
    report(unlink(temporary_file()) == 0, "a temporary file");
    report(shm_unlink(name) == 0, "POSIX shared memory");
    report(mq_unlink(name) == 0, "a POSIX message queue");
    report(shmctl(shmget(KEY, 0, 0), IPC_RMID, NULL) == 0, "System V shared memory");
    report(semctl(semget(KEY, 0, 0), 0, IPC_RMID) == 0, "a System V semaphore");
    report(msgctl(msgget(KEY, 0), IPC_RMID, NULL) == 0, "a System V message queue");
    report(!bind_name(), "a process that holds a socket");
}

int main(int argc, char** argv) {
    if (argc == 2 && strcmp(argv[1], "leave") == 0) {
        leave();
    } else {
        find();
    }
}

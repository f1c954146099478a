// facilities NAME...: uses what an operating-systems course needs, and prints whether each works.
#include "common.h"

#include <fcntl.h>
#include <mqueue.h>
#include <netinet/in.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

static void* echo(void* value) {
    return value;
}

static bool threads(void) {
    pthread_t thread = 0;
    int token = 0;
    void* result = NULL;
    return pthread_create(&thread, NULL, echo, &token) == 0 && pthread_join(thread, &result) == 0 &&
           result == &token;
}

static bool pipes(void) {
    int ends[2];
    char byte = 0;
    if (pipe(ends) == 0 && fork() == 0) {
        _exit(write(ends[1], "!", 1) != 1);
    }
    close(ends[1]);
    return read(ends[0], &byte, 1) == 1 && wait(NULL) != -1 && mkfifo("fifo", 0600) == 0;
}

static bool signals(void) {
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        sleep_ms(5000);
        _exit(0);
    }
    return child > 0 && kill(child, SIGUSR1) == 0 && wait(&status) == child && WTERMSIG(status) == SIGUSR1;
}

static bool tracing(void) {
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        _exit(ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0 ? raise(SIGSTOP) : 1);
    }
    return wait(&status) == child && WIFSTOPPED(status) && ptrace(PTRACE_CONT, child, NULL, NULL) == 0 &&
           wait(&status) == child;
}

static bool locks(void) {
    const int first = open("lock", O_CREAT | O_RDWR, 0600);
    return flock(first, LOCK_EX) == 0 && flock(open("lock", O_RDWR), LOCK_EX | LOCK_NB) == -1 &&
           lockf(first, F_LOCK, 0) == 0;
}

static bool metadata(void) {
    const int fd = creat("own", 0600);
    return fchmod(fd, 0700) == 0 && chmod("own", 0755) == 0 && futimens(fd, NULL) == 0 &&
           truncate("own", 1) == 0 && mkdir("folder", 0700) == 0 && rename("own", "folder/own") == 0;
}

static bool shared_memory(void) {
    const int id = shmget(IPC_PRIVATE, 4096, 0600);
    return id != -1 && shmctl(id, IPC_RMID, NULL) == 0 &&
           shm_open("/usbox-facility", O_CREAT | O_RDWR, 0600) != -1 && shm_unlink("/usbox-facility") == 0;
}

static bool semaphores(void) {
    const int id = semget(IPC_PRIVATE, 1, 0600);
    return id != -1 && semctl(id, 0, IPC_RMID) == 0 &&
           sem_open("/usbox-facility", O_CREAT, 0600, 1) != SEM_FAILED && sem_unlink("/usbox-facility") == 0;
}

static bool queues(void) {
    return mq_open("/usbox-facility", O_CREAT | O_RDWR, 0600, NULL) != -1 &&
           mq_unlink("/usbox-facility") == 0;
}

static bool loopback(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr* generic = (struct sockaddr*)&address;
    socklen_t size = sizeof address;
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    return bind(server, generic, size) == 0 && listen(server, 1) == 0 &&
           getsockname(server, generic, &size) == 0 &&
           connect(socket(AF_INET, SOCK_STREAM, 0), generic, size) == 0;
}

int main(int argc, char** argv) {
    static const struct {
        const char* name;
        bool (*works)(void);
    } facilities[] = {{"threads", threads},
                      {"pipes", pipes},
                      {"signals", signals},
                      {"tracing", tracing},
                      {"locks", locks},
                      {"metadata", metadata},
                      {"shared-memory", shared_memory},
                      {"semaphores", semaphores},
                      {"queues", queues},
                      {"loopback", loopback}};
    int working = 0;
    for (int wanted = 1; wanted < argc; ++wanted) {
        for (size_t index = 0; index < sizeof facilities / sizeof *facilities; ++index) {
            if (strcmp(argv[wanted], facilities[index].name) == 0) {
                const bool works = facilities[index].works();
                working += works;
                printf("%s: %s\n", argv[wanted], works ? "works" : "fails");
            }
        }
    }
    return working != argc - 1;
}

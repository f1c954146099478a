// act VERB NUMBER [VERB NUMBER...]: does each thing in turn. With no arguments, reads the pairs from stdin.
#include "common.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>

static char static_array[256 * MIB];

static void write_mib(int fd, long count) {
    static char block[MIB];
    memset(block, 'x', sizeof block);
    while (count-- > 0 && write(fd, block, sizeof block) > 0) {
    }
}

static void flood_stdout(long mib) {
    write_mib(STDOUT_FILENO, mib);
}

static void flood_stderr(long mib) {
    write_mib(STDERR_FILENO, mib);
    fputs("\nthe last line\n", stderr);
}

static void fill_file(long mib) {
    write_mib(open("file", O_WRONLY | O_CREAT, 0600), mib);
}

static void fill_unlinked_file(long mib) {
    const int fd = open("unlinked", O_WRONLY | O_CREAT, 0600);
    unlink("unlinked");
    write_mib(fd, mib);
}

static void fill_memory_file(long mib) {
    write_mib(memfd_create("held", 0), mib);
}

static void make_files(long count) {
    for (char name[32]; count-- > 0;) {
        snprintf(name, sizeof name, "%ld", count);
        close(open(name, O_WRONLY | O_CREAT, 0600));
    }
}

static void count_input(long unused) {
    static char block[65536];
    long total = unused;
    for (ssize_t size = 0; (size = read(STDIN_FILENO, block, sizeof block)) > 0;) {
        total += size;
    }
    printf("%ld\n", total);
}

static void heap(long mib) {
    hold_mib(mib);
}

static void spike(long mib) {
    free(hold_mib(mib));
}

static void array(long mib) {
    touch(static_array, (size_t)mib * MIB < sizeof static_array ? (size_t)mib * MIB : sizeof static_array);
}

static void reserve(long mib) {
    if (mmap(NULL, (size_t)mib * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) ==
        MAP_FAILED) {
        exit(3);
    }
}

// Reads the file that FILE names through a mapping.
static void map_file(long mib) {
    const char* path = getenv("FILE");
    const volatile char* bytes =
        mmap(NULL, (size_t)mib * MIB, PROT_READ, MAP_SHARED, open(path != NULL ? path : "", O_RDONLY), 0);
    for (long offset = 0; offset < mib * MIB; offset += 4096) {
        (void)bytes[offset];
    }
}

static void recurse(long mib) {
    volatile char frame[MIB];
    touch(frame, sizeof frame);
    if (mib > 1) {
        recurse(mib - 1);
    }
    touch(frame, 1);
}

static void* rest(void* unused) {
    sleep_ms(5000);
    return unused;
}

static void start_threads(long count) {
    for (pthread_t thread = 0; count-- > 0;) {
        pthread_create(&thread, NULL, rest, NULL);
    }
}

// The children go on with the other verbs, and so does the parent.
static void fork_children(long count) {
    while (count-- > 0 && fork() != 0) {
    }
}

// A grandchild that nobody waits for goes on with the other verbs, while the program sleeps and ends.
static void detach(long milliseconds) {
    if (fork() != 0) {
        sleep_ms(milliseconds);
        exit(0);
    }
    setsid();
    if (fork() != 0) {
        _exit(0);
    }
}

static void wait_for_children(long unused) {
    (void)unused;
    while (wait(NULL) > 0) {
    }
}

static void leave(long code) {
    exit((int)code);
}

static void raise_signal(long number) {
    raise((int)number);
}

static void ignore_signal(long number) {
    signal((int)number, SIG_IGN);
}

static void print(long number) {
    printf("%ld\n", number);
    fflush(stdout);
}

static void perform(const char* verb, long number) {
    static const struct {
        const char* verb;
        void (*action)(long);
    } actions[] = {
        {"stdout", flood_stdout},
        {"stderr", flood_stderr},
        {"file", fill_file},
        {"unlinked", fill_unlinked_file},
        {"memfd", fill_memory_file},
        {"files", make_files},
        {"count", count_input},
        {"heap", heap},
        {"spike", spike},
        {"array", array},
        {"reserve", reserve},
        {"map", map_file},
        {"recurse", recurse},
        {"threads", start_threads},
        {"fork", fork_children},
        {"detach", detach},
        {"wait", wait_for_children},
        {"exit", leave},
        {"raise", raise_signal},
        {"ignore", ignore_signal},
        {"print", print},
        {"sleep", sleep_ms},
        {"burn", burn_ms},
    };
    for (size_t index = 0; index < sizeof actions / sizeof *actions; ++index) {
        if (strcmp(verb, actions[index].verb) == 0) {
            actions[index].action(number);
            return;
        }
    }
    fprintf(stderr, "act: unknown verb %s\n", verb);
    exit(2);
}

int main(int argc, char** argv) {
    for (int index = 1; index < argc; index += 2) {
        perform(argv[index], argument(argc, argv, index + 1, 0));
    }
    char verb[16];
    for (long number = 0; argc == 1 && scanf("%15s %ld", verb, &number) == 2;) {
        perform(verb, number);
    }
}

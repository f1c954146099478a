#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

static inline long argument(int argc, char** argv, int index, long otherwise) {
    return index < argc ? strtol(argv[index], NULL, 10) : otherwise;
}

static inline void sleep_ms(long milliseconds) {
    const struct timespec time = {.tv_sec = milliseconds / 1000, .tv_nsec = milliseconds % 1000 * 1000000};
    nanosleep(&time, NULL);
}

static inline long clock_ms(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

// Returns once this process has used that much CPU time in all.
static inline void burn_ms(long milliseconds) {
    while (clock_ms(CLOCK_PROCESS_CPUTIME_ID) < milliseconds) {
        for (volatile int step = 0; step < 10000; ++step) {
        }
    }
}

// Makes every page resident.
static inline void touch(volatile char* memory, size_t size) {
    for (size_t offset = 0; memory != NULL && offset < size; offset += 4096) {
        memory[offset] = 1;
    }
}

static inline char* hold_mib(long count) {
    char* memory = malloc((size_t)count * MIB);
    touch(memory, (size_t)count * MIB);
    return memory;
}

// Threads add to two counters. `volatile` does not make an increment indivisible, so that counter may
// lose updates; the atomic one never does.
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 4, INCREMENTS = 1000000 };

static volatile long volatile_counter;
static atomic_long atomic_counter;
static pthread_barrier_t start;

static void* count(void* unused) {
    pthread_barrier_wait(&start);
    for (int step = 0; step < INCREMENTS; ++step) {
        volatile_counter = volatile_counter + 1;
        atomic_fetch_add(&atomic_counter, 1);
    }
    return unused;
}

int main(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (int index = 0; index < THREADS; ++index) {
        if (pthread_create(&threads[index], NULL, count, NULL) != 0) {
            return 1;
        }
    }
    for (int index = 0; index < THREADS; ++index) {
        pthread_join(threads[index], NULL);
    }
    const long expected = (long)THREADS * INCREMENTS;
    printf("volatile: lost %ld of %ld updates\n", expected - volatile_counter, expected);
    printf("atomic: lost %ld of %ld updates\n", expected - atomic_load(&atomic_counter), expected);
}

#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { MOST_THREADS = 32 };

static size_t thread_limit = 1;

typedef struct Loop {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
} Loop;

void parallel_set_threads(int threads) {
    thread_limit = threads < MOST_THREADS ? (size_t)threads : MOST_THREADS;
}

static void *take_work(void *shared) {
    Loop *loop = shared;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        loop->work(loop->context, index);
    }
    return NULL;
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context) {
    Loop loop = {.count = count, .work = work, .context = context};
    pthread_t threads[MOST_THREADS];
    size_t started = 0, limit = parallel_threads();
    while (started + 1 < limit && started + 1 < count &&
           pthread_create(&threads[started], NULL, take_work, &loop) == 0) {
        started++;
    }
    take_work(&loop);
    while (started) {
        pthread_join(threads[--started], NULL);
    }
}

// A worker is held to one core while all are busy, and more threads would then only take turns.
size_t parallel_threads(void) {
    cpu_set_t cores;
    bool is_held = thread_limit > 1 && sched_getaffinity(0, sizeof cores, &cores) == 0 &&
                   CPU_COUNT(&cores) == 1;
    return is_held ? 1 : thread_limit;
}

#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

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
    size_t started = 0;
    while (started + 1 < thread_limit && started + 1 < count &&
           pthread_create(&threads[started], NULL, take_work, &loop) == 0) {
        started++;
    }
    take_work(&loop);
    while (started) {
        pthread_join(threads[--started], NULL);
    }
}

size_t parallel_threads(void) {
    return thread_limit;
}

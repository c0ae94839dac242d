// What the two halves of a pool share: pool.c lends workers to jobs, and supervisor.c keeps them
// alive.
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "jobs/affinity.h"
#include "jobs/pool.h"
#include "jobs/process.h"

typedef enum WorkerState { WORKER_DOWN, WORKER_IDLE, WORKER_BUSY } WorkerState;

typedef struct Worker {
    Pool *pool;
    pthread_t supervisor; // starts the process, and starts another when it ends
    Process process;
    WorkerState state;
    bool ended; // the process is gone, though a job may still hold the worker
    bool pinned;
    uintptr_t lane;
    uint64_t last_used;
} Worker;

typedef struct Waiter {
    TAILQ_ENTRY(Waiter) link;
    int wake;       // an eventfd, so that the client's socket can be watched with it
    Worker *worker; // set by the thread that takes the waiter out of the queue
} Waiter;

struct Pool {
    PoolOptions options;
    Affinity affinity;
    Worker *workers;
    pthread_mutex_t mutex; // guards all below, and the workers
    pthread_cond_t changed;
    TAILQ_HEAD(, Waiter) queue;
    PoolStats stats;
    uint64_t uses, starts;
    Error failure; // once set, every job fails with it
};

// Both need the mutex held. The first hands a free worker to the job that has waited longest.
void pool_offer(Pool *pool, Worker *worker);
void pool_count_programs(Pool *pool, const RenderStats *stats);

// What the two halves of a pool share: pool.c lends workers to jobs, and supervisor.c keeps them
// alive.
#pragma once

#include <pthread.h>

#include "jobs/affinity.h"
#include "jobs/pool.h"
#include "jobs/process.h"
#include "jobs/queue.h"

typedef enum WorkerState { WORKER_DOWN, WORKER_IDLE, WORKER_BUSY } WorkerState;

typedef struct Worker {
    Pool *pool;
    pthread_t supervisor; // starts the process, and starts another when it ends
    Process process;
    WorkerState state;
    bool ended; // the process is gone, though a job may still hold the worker
    bool pinned;
    uintptr_t lane;
    uint64_t last_used; // 0 until its process has run a job
    uint64_t lane_mark; // the queue's count of arrivals when it last finished a lane's job
    Error loss;         // why a job ended its process; else ERROR_NONE
} Worker;

struct Pool {
    PoolOptions options;
    Affinity affinity;
    Worker *workers;
    pthread_mutex_t mutex; // guards all below, and the workers
    pthread_cond_t changed;
    Queue queue;
    PoolStats stats;
    uint64_t uses, starts;
    Error failure; // once set, every job fails with it
};

// Both need the mutex held. The first hands a free worker to the job whose turn it is.
void pool_offer(Pool *pool, Worker *worker);
void pool_count_programs(Pool *pool, const RenderStats *stats);

// Long-lived worker processes behind a bounded queue. Every function is thread-safe.
//
// A job runs on its caller's thread, which borrows a worker and talks to it directly. So each job
// finishes exactly once, by returning; to keep all workers busy, call from one thread for each.
// queue.h gives the order in which waiting jobs are served.
#pragma once

#include "jobs/job.h"
#include "observe/histogram.h"
#include "observe/log.h"
#include "worker/wire.h"

typedef struct PoolOptions {
    int workers;
    int queue_length;     // jobs without a lane that may wait
    double queue_timeout; // seconds that they may wait
    double timeout;       // seconds for a render, after which its worker is replaced
    WorkerSetup setup;
    const Log *log; // optional: hears of workers that start and end
} PoolOptions;

typedef struct PoolStats {
    int workers_alive, workers_busy, jobs_waiting, lane_jobs_waiting;
    bool ready; // every worker has warmed up, and at least one is alive
    uint64_t restarts, jobs_dropped, jobs_retried, surfaces_reused, program_compiles,
        program_cache_hits;
    Histogram queue_seconds, stage_seconds[STAGE_COUNT];
} PoolStats;

typedef struct Pool Pool;

// Returns while the workers are still starting. Jobs wait for them, and fail if they cannot start.
Pool *pool_create(const PoolOptions *options);

// No job may be running.
void pool_destroy(Pool *pool);

// Waits for a worker, then for its reply. The result lives in `arena`. A job that crashes a used
// worker is run again on a new one, because what earlier jobs left behind may be the cause.
bool pool_render(Pool *pool, const Job *job, Arena *arena, JobResult *result, Error *error);

// Fails with ERROR_BUSY if a job without a lane would be refused now.
bool pool_has_room(Pool *pool, Error *error);

// Fails, with the cause, if the workers could not start.
bool pool_is_sound(Pool *pool, Error *error);

// Makes all waiting, running and later jobs fail at once.
void pool_abort(Pool *pool);

PoolStats pool_stats(Pool *pool);

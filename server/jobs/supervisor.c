// A pool's life, and the threads that start and replace its worker processes.
#include <stdlib.h>

#include "base/memory.h"
#include "jobs/pool_state.h"

enum { RESPAWN_PAUSE_SECONDS = 1, DISMISS_SECONDS = 10 };

static void fail_all(Pool *pool, const Error *failure) {
    if (pool->failure.kind == ERROR_NONE) {
        pool->failure = *failure;
    }
    queue_wake_all(&pool->queue);
    pthread_cond_broadcast(&pool->changed);
}

static struct timespec seconds_from_now(int seconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += seconds;
    return time;
}

// One process's life. Called, and returns, with the mutex held.
static bool host_process(Worker *worker, Error *end) {
    Pool *pool = worker->pool;
    if (!process_spawn(&worker->process, &pool->options.setup, end)) {
        return false;
    }
    pthread_mutex_unlock(&pool->mutex);
    RenderStats stats;
    bool started = process_await_ready(&worker->process, &stats, end);
    pthread_mutex_lock(&pool->mutex);
    if (started && pool->failure.kind == ERROR_NONE) {
        pool_count_programs(pool, &stats);
        pool->starts++;
        worker->ended = worker->pinned = false;
        worker->loss.kind = ERROR_NONE;
        pool_offer(pool, worker);
        pthread_mutex_unlock(&pool->mutex);
        log_event(pool->options.log, LOG_LEVEL_INFO, "worker ready",
                  json_pack("{si}", "pid", worker->process.pid));
        process_await_end(&worker->process, end);
        pthread_mutex_lock(&pool->mutex);
        worker->ended = true;
        while (worker->state == WORKER_BUSY) {
            pthread_cond_wait(&pool->changed, &pool->mutex);
        }
        if (worker->loss.kind != ERROR_NONE) {
            *end = worker->loss;
        }
    }
    worker->state = WORKER_DOWN;
    worker->last_used = worker->lane = 0;
    process_kill(&worker->process);
    process_reap(&worker->process);
    return started;
}

static void *supervise(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    pthread_mutex_lock(&pool->mutex);
    for (int failures = 0; pool->failure.kind == ERROR_NONE;) {
        Error end = {0};
        failures = host_process(worker, &end) ? 0 : failures + 1;
        if (failures && pool->starts == 0) {
            fail_all(pool, &end);
        }
        if (pool->failure.kind == ERROR_NONE) {
            pool->stats.restarts++;
            log_event(pool->options.log, LOG_LEVEL_WARNING, "worker ended",
                      json_pack("{ss}", "detail", end.detail));
        }
        struct timespec resume = seconds_from_now(failures > 1 ? RESPAWN_PAUSE_SECONDS : 0);
        while (pool->failure.kind == ERROR_NONE &&
               pthread_cond_timedwait(&pool->changed, &pool->mutex, &resume) == 0) {
        }
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

Pool *pool_create(const PoolOptions *options) {
    Pool *pool = memory_zeroed(1, sizeof *pool);
    pool->options = *options;
    pool->affinity = affinity_for(options->workers);
    pool->workers = memory_zeroed((size_t)options->workers, sizeof(Worker));
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->changed, NULL);
    queue_init(&pool->queue);
    for (int i = 0; i < options->workers; i++) {
        Worker *worker = &pool->workers[i];
        worker->pool = pool;
        if (pthread_create(&worker->supervisor, NULL, supervise, worker) != 0) {
            memory_require(NULL);
        }
    }
    return pool;
}

static void stop_workers(Pool *pool, bool spare_idle) {
    pthread_mutex_lock(&pool->mutex);
    fail_all(pool, &(Error){.kind = ERROR_BUSY,
                            .detail = "the renderer is shutting down: try again shortly"});
    for (int i = 0; i < pool->options.workers; i++) {
        const Worker *worker = &pool->workers[i];
        if (spare_idle && worker->state == WORKER_IDLE) {
            process_dismiss(&worker->process);
        } else {
            process_kill(&worker->process);
        }
    }
    pthread_mutex_unlock(&pool->mutex);
}

void pool_abort(Pool *pool) {
    stop_workers(pool, false);
}

void pool_destroy(Pool *pool) {
    // An idle worker may still be writing to the shader cache.
    stop_workers(pool, true);
    struct timespec deadline = seconds_from_now(DISMISS_SECONDS);
    for (int i = 0; i < pool->options.workers; i++) {
        if (pthread_timedjoin_np(pool->workers[i].supervisor, NULL, &deadline) != 0) {
            pool_abort(pool);
            pthread_join(pool->workers[i].supervisor, NULL);
        }
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
    free(pool->workers);
    free(pool);
}

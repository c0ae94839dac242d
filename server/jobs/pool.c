#include "jobs/pool.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/vector.h"
#include "jobs/affinity.h"
#include "jobs/process.h"

enum { MAX_ATTEMPTS = 3, RESPAWN_PAUSE_SECONDS = 1, DISMISS_SECONDS = 10 };

typedef enum WorkerState { WORKER_DOWN, WORKER_IDLE, WORKER_BUSY } WorkerState;

typedef struct Worker {
    Pool *pool;
    pthread_t keeper; // starts the process, and starts another when it ends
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

static void add_program_counts(Pool *pool, const RenderStats *stats) {
    pool->stats.program_compiles += stats->program_compiles;
    pool->stats.program_cache_hits += stats->program_cache_hits;
}

static void leave_queue(Pool *pool, Waiter *waiter) {
    TAILQ_REMOVE(&pool->queue, waiter, link);
    pool->stats.jobs_waiting--;
}

// Hands a free worker to the job that has waited longest.
static void offer(Pool *pool, Worker *worker) {
    Waiter *waiter = TAILQ_FIRST(&pool->queue);
    worker->state = waiter ? WORKER_BUSY : WORKER_IDLE;
    if (waiter) {
        leave_queue(pool, waiter);
        waiter->worker = worker;
        eventfd_write(waiter->wake, 1);
    }
}

static void fail_all(Pool *pool, const Error *failure) {
    if (pool->failure.kind == ERROR_NONE) {
        pool->failure = *failure;
    }
    for (Waiter *waiter = TAILQ_FIRST(&pool->queue); waiter; waiter = TAILQ_NEXT(waiter, link)) {
        eventfd_write(waiter->wake, 1);
    }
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
        add_program_counts(pool, &stats);
        pool->starts++;
        worker->ended = worker->pinned = false;
        offer(pool, worker);
        pthread_mutex_unlock(&pool->mutex);
        log_event(pool->options.log, LOG_LEVEL_INFO, "worker ready",
                  json_pack("{si}", "pid", worker->process.pid));
        process_await_end(&worker->process, end);
        pthread_mutex_lock(&pool->mutex);
        worker->ended = true;
        while (worker->state == WORKER_BUSY) {
            pthread_cond_wait(&pool->changed, &pool->mutex);
        }
    }
    worker->state = WORKER_DOWN;
    worker->last_used = worker->lane = 0;
    process_kill(&worker->process);
    process_reap(&worker->process);
    return started;
}

static void *keep_worker(void *argument) {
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
    TAILQ_INIT(&pool->queue);
    for (int i = 0; i < options->workers; i++) {
        Worker *worker = &pool->workers[i];
        worker->pool = pool;
        if (pthread_create(&worker->keeper, NULL, keep_worker, worker) != 0) {
            memory_require(NULL);
        }
    }
    return pool;
}

static void stop_workers(Pool *pool, bool spare_idle) {
    pthread_mutex_lock(&pool->mutex);
    fail_all(pool, &(Error){.kind = ERROR_BUSY, .detail = "the renderer is shutting down"});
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
        if (pthread_timedjoin_np(pool->workers[i].keeper, NULL, &deadline) != 0) {
            pool_abort(pool);
            pthread_join(pool->workers[i].keeper, NULL);
        }
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->mutex);
    free(pool->workers);
    free(pool);
}

// A lone request takes the worker used last, whose caches are warmest. A lane takes its own, or
// else the one used longest ago, which is least likely to be another lane's.
static Worker *choose_idle(Pool *pool, uintptr_t lane) {
    Worker *best = NULL;
    for (int i = 0; i < pool->options.workers; i++) {
        Worker *worker = &pool->workers[i];
        if (worker->state != WORKER_IDLE) {
            continue;
        }
        if (lane && worker->lane == lane) {
            return worker;
        }
        if (!best || (worker->last_used > best->last_used) == (lane == 0)) {
            best = worker;
        }
    }
    return best;
}

static bool is_sound(const Pool *pool, Error *error) {
    if (pool->failure.kind != ERROR_NONE) {
        *error = pool->failure;
    }
    return pool->failure.kind == ERROR_NONE;
}

static bool has_room(Pool *pool, Error *error) {
    return pool->stats.jobs_waiting < pool->options.queue_length || choose_idle(pool, 0) ||
           FAIL(error, ERROR_BUSY,
                "every worker is busy and the queue of %d is full: try again shortly",
                pool->options.queue_length);
}

// Called, and returns, with the mutex held.
static Worker *wait_in_queue(Pool *pool, const Job *job, Error *error) {
    Waiter waiter = {.wake = eventfd(0, EFD_CLOEXEC)};
    if (waiter.wake < 0) {
        error_set(error, ERROR_BUSY, "too many files are open: try again shortly");
        return NULL;
    }
    TAILQ_INSERT_TAIL(&pool->queue, &waiter, link);
    pool->stats.jobs_waiting++;
    pthread_mutex_unlock(&pool->mutex);
    struct pollfd watched[] = {{.fd = waiter.wake, .events = POLLIN},
                               {.fd = job->client ? *job->client : -1, .events = POLLRDHUP}};
    int timeout = job->lane ? -1 : (int)lesser(ceil(pool->options.queue_timeout * 1000), 2e9);
    TEMP_FAILURE_RETRY(poll(watched, COUNT_OF(watched), timeout));
    pthread_mutex_lock(&pool->mutex);
    close(waiter.wake);
    if (waiter.worker) {
        return waiter.worker;
    }
    leave_queue(pool, &waiter);
    if (watched[1].revents) {
        pool->stats.jobs_dropped++;
        error_set(error, ERROR_BUSY, "the client left while its request was in the queue");
    } else if (is_sound(pool, error)) {
        error_set(error, ERROR_BUSY, "no worker came free within %g s: try again later",
                  pool->options.queue_timeout);
    }
    return NULL;
}

static void place_on_cores(Pool *pool, Worker *worker) {
    bool pinned = pool->affinity.one_core_each;
    for (int i = 0; i < pool->options.workers; i++) {
        pinned &= pool->workers[i].state == WORKER_BUSY;
    }
    if (pinned != worker->pinned) {
        worker->pinned = pinned;
        affinity_apply(&pool->affinity, worker->process.pid,
                       pinned ? (int)(worker - pool->workers) : -1);
    }
}

static Worker *borrow(Pool *pool, const Job *job, bool admitted, Error *error) {
    pthread_mutex_lock(&pool->mutex);
    Worker *worker = NULL;
    if (is_sound(pool, error) && (admitted || has_room(pool, error))) {
        worker = choose_idle(pool, job->lane);
        worker = worker ? worker : wait_in_queue(pool, job, error);
    }
    if (worker) {
        worker->state = WORKER_BUSY;
        worker->lane = job->lane;
        place_on_cores(pool, worker);
    }
    pthread_mutex_unlock(&pool->mutex);
    return worker;
}

static void give_back(Pool *pool, Worker *worker, JobEnd end, const JobResult *result) {
    const RenderStats *stats = &result->render.stats;
    pthread_mutex_lock(&pool->mutex);
    if (end == JOB_ANSWERED) {
        add_program_counts(pool, stats);
        pool->stats.surfaces_reused += stats->surfaces_reused;
        histogram_add(&pool->stats.queue_seconds, result->queue_seconds);
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            histogram_add(&pool->stats.stage_seconds[stage], stats->stage_seconds[stage]);
        }
    }
    worker->last_used = ++pool->uses;
    if (end == JOB_ANSWERED && !worker->ended) {
        offer(pool, worker);
    } else {
        worker->state = WORKER_DOWN;
        pthread_cond_broadcast(&pool->changed);
    }
    pthread_mutex_unlock(&pool->mutex);
}

bool pool_render(Pool *pool, const Job *job, Arena *arena, JobResult *result, Error *error) {
    double start = clock_seconds();
    *result = (JobResult){0};
    JobEnd end = JOB_NOT_BEGUN;
    for (int attempt = 0; attempt < MAX_ATTEMPTS && end == JOB_NOT_BEGUN; attempt++) {
        Worker *worker = borrow(pool, job, job->lane || attempt > 0, error);
        if (!worker) {
            return false;
        }
        result->queue_seconds = clock_seconds() - start;
        end = process_run(&worker->process, job, pool->options.timeout, arena, &result->render,
                          error);
        give_back(pool, worker, end, result);
    }
    return error->kind == ERROR_NONE;
}

bool pool_has_room(Pool *pool, Error *error) {
    pthread_mutex_lock(&pool->mutex);
    bool room = has_room(pool, error);
    pthread_mutex_unlock(&pool->mutex);
    return room;
}

bool pool_is_sound(Pool *pool, Error *error) {
    pthread_mutex_lock(&pool->mutex);
    bool sound = is_sound(pool, error);
    pthread_mutex_unlock(&pool->mutex);
    return sound;
}

PoolStats pool_stats(Pool *pool) {
    pthread_mutex_lock(&pool->mutex);
    PoolStats stats = pool->stats;
    for (int i = 0; i < pool->options.workers; i++) {
        stats.workers_alive += pool->workers[i].state != WORKER_DOWN;
        stats.workers_busy += pool->workers[i].state == WORKER_BUSY;
    }
    stats.ready = pool->starts >= (uint64_t)pool->options.workers && stats.workers_alive > 0;
    pthread_mutex_unlock(&pool->mutex);
    return stats;
}

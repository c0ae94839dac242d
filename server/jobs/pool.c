// Jobs: how each gets a worker, and gives it back.
#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/vector.h"
#include "jobs/pool_state.h"

enum { MAX_ATTEMPTS = 3 };

void pool_count_programs(Pool *pool, const RenderStats *stats) {
    pool->stats.program_compiles += stats->program_compiles;
    pool->stats.program_cache_hits += stats->program_cache_hits;
}

static void leave_queue(Pool *pool, Waiter *waiter) {
    TAILQ_REMOVE(&pool->queue, waiter, link);
    pool->stats.jobs_waiting--;
}

void pool_offer(Pool *pool, Worker *worker) {
    Waiter *waiter = TAILQ_FIRST(&pool->queue);
    worker->state = waiter ? WORKER_BUSY : WORKER_IDLE;
    if (waiter) {
        leave_queue(pool, waiter);
        waiter->worker = worker;
        eventfd_write(waiter->wake, 1);
    }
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

static double time_left(const Job *job, double most) {
    return job->deadline > 0 ? clamp(job->deadline - clock_seconds(), 0, most) : most;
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
    double seconds = time_left(job, pool->options.queue_timeout);
    int timeout = job->lane ? -1 : (int)lesser(ceil(seconds * 1000), 2e9);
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

// A long render must not stay on one core after the others have come free.
static void review_cores(void *context) {
    Worker *worker = context;
    pthread_mutex_lock(&worker->pool->mutex);
    place_on_cores(worker->pool, worker);
    pthread_mutex_unlock(&worker->pool->mutex);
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
        pool_count_programs(pool, stats);
        pool->stats.surfaces_reused += stats->surfaces_reused;
        histogram_add(&pool->stats.queue_seconds, result->queue_seconds);
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            histogram_add(&pool->stats.stage_seconds[stage], stats->stage_seconds[stage]);
        }
    }
    worker->last_used = ++pool->uses;
    if (end == JOB_ANSWERED && !worker->ended) {
        pool_offer(pool, worker);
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
        end = process_run(&worker->process, job, time_left(job, pool->options.timeout),
                          (WireTick){review_cores, worker}, arena, &result->render, error);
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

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

enum { MAX_ATTEMPTS = 4 };

// In seconds: how long a render goes on after its client has left. Stopping it costs a new process
// and the old one's caches, so a short one is left to finish.
#define ABANDON_GRACE 2.0

// A job's use of one worker.
typedef struct Loan {
    const Job *job;
    Worker *worker;
    bool worker_is_new;
    double client_left; // on clock_seconds; 0 while it is there
} Loan;

void pool_count_programs(Pool *pool, const RenderStats *stats) {
    pool->stats.program_compiles += stats->program_compiles;
    pool->stats.program_cache_hits += stats->program_cache_hits;
}

void pool_offer(Pool *pool, Worker *worker) {
    Waiter *waiter = queue_next(&pool->queue, !worker->last_used, worker->lane_mark);
    worker->state = waiter ? WORKER_BUSY : WORKER_IDLE;
    if (waiter) {
        queue_remove(&pool->queue, waiter);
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

// A worker that a lane holds is one more place, or batches would shut a short queue.
static bool has_room(Pool *pool, Error *error) {
    int places = pool->options.queue_length;
    for (const Worker *worker = pool->workers; worker < pool->workers + pool->options.workers;
         worker++) {
        places += worker->state == WORKER_IDLE || (worker->state == WORKER_BUSY && worker->lane);
    }
    return pool->queue.lengths[WAIT_SINGLE] < places ||
           FAIL(error, ERROR_BUSY,
                "every worker is busy and the queue of %d is full: try again shortly",
                pool->options.queue_length);
}

static double time_left(const Job *job, double most) {
    return job->deadline > 0 ? clamp(job->deadline - clock_seconds(), 0, most) : most;
}

// Called, and returns, with the mutex held.
static Worker *wait_in_queue(Pool *pool, const Job *job, WaitKind kind, Error *error) {
    Waiter waiter = {.kind = kind, .wake = eventfd(0, EFD_CLOEXEC)};
    if (waiter.wake < 0) {
        error_set(error, ERROR_BUSY, "too many files are open: try again shortly");
        return NULL;
    }
    queue_add(&pool->queue, &waiter);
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
    queue_remove(&pool->queue, &waiter);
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
    if (pinned != worker->pinned || (pool->affinity.parts_threads && !worker->last_used)) {
        worker->pinned = pinned;
        affinity_apply(&pool->affinity, worker->process.pid,
                       pinned ? (int)(worker - pool->workers) : -1);
    }
}

static bool is_abandoned(const Loan *loan) {
    return loan->client_left > 0 && clock_seconds() - loan->client_left >= ABANDON_GRACE;
}

static bool review_loan(void *context) {
    Loan *loan = context;
    Pool *pool = loan->worker->pool;
    // A long render must not stay on one core after the others have come free.
    pthread_mutex_lock(&pool->mutex);
    place_on_cores(pool, loan->worker);
    pthread_mutex_unlock(&pool->mutex);
    if (loan->client_left == 0 && job_client_has_left(loan->job->client)) {
        loan->client_left = clock_seconds();
    }
    return !is_abandoned(loan);
}

// These two are called, and return, with the mutex held.
static bool borrow(Pool *pool, bool needs_new_worker, Loan *loan, Error *error) {
    const Job *job = loan->job;
    if (!is_sound(pool, error)) {
        return false;
    }
    // The worker that the job has just ended is being replaced, so a new one is sure to come.
    Worker *worker = needs_new_worker ? NULL : choose_idle(pool, job->lane);
    if (!worker) {
        WaitKind kind = job->lane ? WAIT_LANE : WAIT_SINGLE;
        worker = wait_in_queue(pool, job, needs_new_worker ? WAIT_RETRY : kind, error);
    }
    if (!worker) {
        return false;
    }
    worker->state = WORKER_BUSY;
    worker->lane = job->lane;
    place_on_cores(pool, worker);
    loan->worker = worker;
    loan->worker_is_new = !worker->last_used;
    return true;
}

static void give_back(Pool *pool, const Loan *loan, JobEnd end, const JobResult *result,
                      const Error *error) {
    Worker *worker = loan->worker;
    const RenderStats *stats = &result->render.stats;
    if (end == JOB_ANSWERED) {
        pool_count_programs(pool, stats);
        pool->stats.surfaces_reused += stats->surfaces_reused;
        histogram_add(&pool->stats.queue_seconds, result->queue_seconds);
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            histogram_add(&pool->stats.stage_seconds[stage], stats->stage_seconds[stage]);
        }
    } else {
        worker->loss = *error;
        pool->stats.jobs_dropped += is_abandoned(loan);
    }
    worker->last_used = ++pool->uses;
    if (loan->job->lane) {
        worker->lane_mark = pool->queue.arrivals;
    }
    if (end == JOB_ANSWERED && !worker->ended) {
        pool_offer(pool, worker);
    } else {
        worker->state = WORKER_DOWN;
        pthread_cond_broadcast(&pool->changed);
    }
}

bool pool_render(Pool *pool, const Job *job, Arena *arena, JobResult *result, Error *error) {
    double start = clock_seconds();
    *result = (JobResult){0};
    Loan loan = {.job = job};
    bool needs_new_worker = false;
    pthread_mutex_lock(&pool->mutex);
    bool again = job->lane || (is_sound(pool, error) && has_room(pool, error));
    for (int attempt = 1; again && borrow(pool, needs_new_worker, &loan, error); attempt++) {
        pthread_mutex_unlock(&pool->mutex);
        result->queue_seconds = clock_seconds() - start;
        JobEnd end = process_run(&loan.worker->process, job, time_left(job, pool->options.timeout),
                                 (WireTick){review_loan, &loan}, arena, &result->render, error);
        pthread_mutex_lock(&pool->mutex);
        give_back(pool, &loan, end, result, error);
        // A pool that is shutting down has killed the worker itself, and that is the cause.
        if (end == JOB_ANSWERED || !is_sound(pool, error)) {
            break;
        }
        bool blames_worker = end == JOB_CRASHED && !loan.worker_is_new;
        again = attempt < MAX_ATTEMPTS && (end == JOB_NOT_BEGUN || blames_worker);
        needs_new_worker |= blames_worker;
        pool->stats.jobs_retried += again && blames_worker;
    }
    pthread_mutex_unlock(&pool->mutex);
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
    stats.jobs_waiting = pool->queue.lengths[WAIT_SINGLE] + pool->queue.lengths[WAIT_RETRY];
    stats.lane_jobs_waiting = pool->queue.lengths[WAIT_LANE];
    for (int i = 0; i < pool->options.workers; i++) {
        stats.workers_alive += pool->workers[i].state != WORKER_DOWN;
        stats.workers_busy += pool->workers[i].state == WORKER_BUSY;
    }
    stats.ready = pool->starts >= (uint64_t)pool->options.workers && stats.workers_alive > 0;
    pthread_mutex_unlock(&pool->mutex);
    return stats;
}

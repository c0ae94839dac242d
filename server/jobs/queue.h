// The jobs that wait for a worker, and whose turn it is. The pool's mutex guards it.
//
// Jobs are served in the order of their arrival, with one exception: a single request that has
// waited while a worker ran a lane's job goes ahead of the lanes on that worker. So it waits for at
// most one batch picture a worker, and a stream of requests still cannot starve a batch.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

typedef enum WaitKind {
    WAIT_SINGLE,
    WAIT_LANE,
    WAIT_RETRY, // takes only a new worker, and goes ahead of all others there
    WAIT_KIND_COUNT
} WaitKind;

// Lives on its job's stack.
typedef struct Waiter {
    TAILQ_ENTRY(Waiter) link;
    WaitKind kind;
    uint64_t arrival;
    int wake;              // an eventfd, so that the client's socket can be watched with it
    struct Worker *worker; // set by the thread that takes the waiter out of the queue
} Waiter;

typedef struct Queue {
    TAILQ_HEAD(, Waiter) lists[WAIT_KIND_COUNT];
    int lengths[WAIT_KIND_COUNT];
    uint64_t arrivals;
} Queue;

void queue_init(Queue *queue);
void queue_add(Queue *queue, Waiter *waiter);
void queue_remove(Queue *queue, Waiter *waiter);
void queue_wake_all(const Queue *queue);

// The waiter that a free worker should take, or NULL. `lane_mark` is what `arrivals` was when that
// worker last finished a lane's job.
Waiter *queue_next(const Queue *queue, bool worker_is_new, uint64_t lane_mark);

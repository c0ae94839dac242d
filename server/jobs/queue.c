#include "jobs/queue.h"

#include <stddef.h>
#include <sys/eventfd.h>

void queue_init(Queue *queue) {
    *queue = (Queue){0};
    for (int kind = 0; kind < WAIT_KIND_COUNT; kind++) {
        TAILQ_INIT(&queue->lists[kind]);
    }
}

void queue_add(Queue *queue, Waiter *waiter) {
    waiter->arrival = ++queue->arrivals;
    TAILQ_INSERT_TAIL(&queue->lists[waiter->kind], waiter, link);
    queue->lengths[waiter->kind]++;
}

void queue_remove(Queue *queue, Waiter *waiter) {
    TAILQ_REMOVE(&queue->lists[waiter->kind], waiter, link);
    queue->lengths[waiter->kind]--;
}

void queue_wake_all(const Queue *queue) {
    for (int kind = 0; kind < WAIT_KIND_COUNT; kind++) {
        const Waiter *waiter = NULL;
        TAILQ_FOREACH(waiter, &queue->lists[kind], link) {
            eventfd_write(waiter->wake, 1);
        }
    }
}

Waiter *queue_next(const Queue *queue, bool worker_is_new, uint64_t lane_mark) {
    if (worker_is_new && queue->lengths[WAIT_RETRY]) {
        return TAILQ_FIRST(&queue->lists[WAIT_RETRY]);
    }
    Waiter *single = TAILQ_FIRST(&queue->lists[WAIT_SINGLE]);
    Waiter *lane = TAILQ_FIRST(&queue->lists[WAIT_LANE]);
    if (!single || !lane) {
        return single ? single : lane;
    }
    return single->arrival <= lane_mark || single->arrival < lane->arrival ? single : lane;
}

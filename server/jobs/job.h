// One render, as the daemon and the commands hand it to a worker process.
#pragma once

#include <poll.h>
#include <stdint.h>
#include <sys/types.h>

#include "files/source.h"
#include "render.h"

// Where in a client's memory the worker writes a result's body, so that it crosses no socket.
typedef struct ReplyPlace {
    int descriptor; // this job's own, because its position tells how much was written
    off_t offset;
} ReplyPlace;

typedef struct Job {
    Bytes scene;    // from scene_pack
    JobFiles files; // asked on the thread that runs the job
    // 0 for a request of its own, which is refused when the queue is full. A thread that runs many
    // jobs in a row gives each the same other number: they wait apart from the queue, are never
    // refused, and return to the same worker while it is free, so that its caches are reused.
    uintptr_t lane;
    // Optional: a socket whose closing takes the job out of the queue, or stops its render.
    const int *client;
    // Optional, on clock_seconds: the job fails then, if the pool's timeouts have not ended it.
    double deadline;
    // Optional. The result's body is empty if it went there.
    const ReplyPlace *reply_place;
} Job;

static inline bool job_client_has_left(const int *client) {
    return client && poll(&(struct pollfd){*client, POLLRDHUP, 0}, 1, 0) > 0;
}

typedef struct JobResult {
    RenderResult render;
    double queue_seconds;
} JobResult;

// One render, as the daemon and the commands hand it to a worker process.
#pragma once

#include <stdint.h>

#include "files/source.h"
#include "render.h"

typedef struct Job {
    Bytes scene;    // from scene_pack
    JobFiles files; // asked on the thread that runs the job
    // 0 for a request of its own, which is refused when the queue is full. A thread that runs many
    // jobs in a row gives each the same other number: they always get a place in the queue, and
    // return to the same worker while it is free, so that its files and surfaces are reused.
    uintptr_t lane;
    // Optional: a socket whose closing takes the job out of the queue.
    const int *client;
    // Optional, on clock_seconds: the job fails then, if the pool's timeouts have not ended it.
    double deadline;
} Job;

typedef struct JobResult {
    RenderResult render;
    double queue_seconds;
} JobResult;

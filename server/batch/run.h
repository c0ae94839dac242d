// Renders a batch on all workers, a bounded way ahead of its reader, who gets the results in order.
#pragma once

#include "batch/batch.h"
#include "jobs/pool.h"

enum { BATCH_MAX_AHEAD = 64 << 20 };

typedef struct BatchJob {
    const Batch *batch;
    Pool *pool;
    int lanes; // how many workers to keep busy
    JobFiles files;
    const int *client; // as in Job
    size_t max_ahead;  // bytes of finished pictures that may wait for the reader
    // Optional: hears of memory that the result keeps until its end, and may refuse it.
    bool (*hold)(void *context, size_t bytes, Error *error);
    void *context;
} BatchJob;

typedef struct Picture {
    Arena arena; // holds the result
    Format format;
    RenderResult result;
    Bytes report; // if the batch has labels
} Picture;

typedef struct BatchRun BatchRun;

// Freeing `arena` stops the work, and waits for the renders under way.
BatchRun *batch_run_start(const BatchJob *job, Arena *arena);

// Waits for the next variant. Call it once for each, and not after a failure. The caller frees the
// picture's arena either way.
bool batch_run_next(BatchRun *run, Picture *picture, Error *error);

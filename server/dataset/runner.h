// Works through the pairs on one thread for each worker, and shows the progress.
#pragma once

#include "dataset/pairing.h"
#include "dataset/task.h"

typedef struct Verdict {
    Outcome outcome;
    const char *cause; // of a failure
} Verdict;

typedef struct Tally {
    const Verdict *verdicts; // one for each pair
    size_t counts[OUTCOME_FAILED + 1];
    int signal;  // that interrupted the run; else 0
    Error fault; // that stopped it, such as a full disk; else of the kind ERROR_NONE
} Tally;

// Starts the pool and ends it. SIGINT, SIGTERM and SIGHUP end the work early, and stay blocked.
Tally runner_run(TaskContext context, const PoolOptions *options, const Pairing *pairing,
                 bool quiet, Arena *arena);

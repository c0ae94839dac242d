// One worker process, from the daemon's side.
#pragma once

#include <sys/types.h>

#include "jobs/job.h"
#include "worker/wire.h"

typedef struct Process {
    pid_t pid; // 0 if none was started; it stays ours, dead or alive, until process_reap
    int socket;
    const WorkerSetup *setup;
} Process;

typedef enum JobEnd {
    JOB_ANSWERED,  // with a result or an error, and the process is fit for more
    JOB_NOT_BEGUN, // the process was dead already
    JOB_CRASHED,   // the process ran out of memory, or a signal ended it
    JOB_LOST       // the process exited, or was killed for its deadline, its reply or by the tick
} JobEnd;

// Stands for the worker program and its back end, and is the same wherever they are.
const char *process_fingerprint(const WorkerSetup *setup, Arena *arena);

// The process dies with the thread that spawns it.
bool process_spawn(Process *process, const WorkerSetup *setup, Error *error);
bool process_await_ready(const Process *process, RenderStats *stats, Error *error);

// `error` has the kind ERROR_NONE after a success.
JobEnd process_run(const Process *process, const Job *job, double timeout, WireTick tick,
                   Arena *arena, RenderResult *result, Error *error);

// Lets an idle process finish by itself.
void process_dismiss(const Process *process);
void process_kill(const Process *process);

// Waits for the process to end, and says how it did. True if want of memory may be the cause.
bool process_await_end(const Process *process, Error *cause);
void process_reap(Process *process);

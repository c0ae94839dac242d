// When there is one busy worker for each core, each keeps to its own. Its threads would otherwise
// pass every tile of the picture between the cores' caches, for no gain.
//
// At other times a worker's shader threads are parted between two halves of the cores. The kernel
// would often wake them on one core, and leave them there for all of a short draw.
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct Affinity {
    cpu_set_t allowed;
    bool one_core_each, parts_threads;
} Affinity;

Affinity affinity_for(int workers);

// Keeps all of a process's threads on the core of worker `index`, or with −1 frees them again.
void affinity_apply(const Affinity *affinity, pid_t pid, int index);

// Spreads independent pieces of work over the process's share of the cores.
#pragma once

#include <stddef.h>

// The most threads that parallel_for may use, the caller's included. The default is 1.
void parallel_set_threads(int threads);
size_t parallel_threads(void);

// Calls `work(context, index)` once for each index below `count`, and returns when all are done.
// Cut work into pieces by its size, never by the thread count, so that results do not depend on it.
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);

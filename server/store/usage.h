// The usage file is the store's lock, and holds the total size so that an upload need not list the
// folder. A crash can only leave it too high, and it is recounted before anything is refused.
#pragma once

#include "store/store.h"

typedef struct Usage {
    int descriptor;
    uint64_t bytes;
} Usage;

// The lock is held until `arena` is freed.
bool usage_lock(const Store *store, Arena *arena, Usage *usage, Error *error);

void usage_write(Usage *usage, uint64_t bytes);
void usage_recount(Usage *usage, const Store *store, Arena *arena);

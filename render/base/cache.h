// A least-recently-used cache with a budget. Nothing leaves it except in cache_trim, so what a
// render looks up stays valid until that render is over. One thread at a time.
#pragma once

#include <stddef.h>

#include "base/hash.h"

typedef struct Cache Cache;

// `budget` is in the unit of the costs given to cache_put. `release` frees a value that leaves.
Cache *cache_create(size_t budget, void (*release)(void *value));
void cache_destroy(Cache *cache);

// NULL if absent.
void *cache_get(Cache *cache, Hash key);

// Takes ownership of `value`. The key must be absent.
void cache_put(Cache *cache, Hash key, void *value, size_t cost);

// Releases the least recently used values until the rest fit the budget.
void cache_trim(Cache *cache);

// How much of the budget is unused.
size_t cache_room(const Cache *cache);

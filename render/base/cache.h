// A least-recently-used cache with a budget. Nothing leaves it except in cache_trim, so what a
// render looks up stays valid until that render is over. One thread at a time.
#pragma once

#include <stddef.h>

#include "base/arena.h"
#include "base/hash.h"

typedef struct Cache Cache;

// `budget` is in the unit of the costs given to cache_put. `release` frees a value that leaves,
// and may be NULL.
Cache *cache_create(size_t budget, void (*release)(void *value));
void cache_destroy(Cache *cache);

// A cache that is only a hash table: it does not own its values, and is never trimmed.
Cache *cache_create_index(void);

// The same, which is destroyed with `arena`.
Cache *cache_create_index_in(Arena *arena);

// NULL if absent.
void *cache_get(Cache *cache, Hash key);

// Takes ownership of `value`. The key must be absent.
void cache_put(Cache *cache, Hash key, void *value, size_t cost);

// Releases the least recently used values until the rest fit the budget.
void cache_trim(Cache *cache);

// How much of the budget is unused.
size_t cache_room(const Cache *cache);

// A Cache whose values each live in an arena of their own, so that values of many types can share
// one budget, in bytes.
#pragma once

#include "base/arena.h"
#include "base/cache.h"

Cache *arena_cache_create(size_t budget_bytes);

// NULL if absent.
const void *arena_cache_get(Cache *cache, Hash key);

// Takes over `arena`, which holds `value`, and leaves it empty. Gives `value`.
const void *arena_cache_put(Cache *cache, Hash key, Arena *arena, const void *value);

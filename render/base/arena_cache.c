#include "base/arena_cache.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct Entry {
    Arena arena;
    const void *value;
} Entry;

static void release(void *entry) {
    arena_free(&((Entry *)entry)->arena);
    free(entry);
}

Cache *arena_cache_create(size_t budget_bytes) {
    return cache_create(budget_bytes, release);
}

const void *arena_cache_get(Cache *cache, Hash key) {
    const Entry *entry = cache_get(cache, key);
    return entry ? entry->value : NULL;
}

const void *arena_cache_put(Cache *cache, Hash key, Arena *arena, const void *value) {
    Entry *entry = memory_zeroed(1, sizeof *entry);
    *entry = (Entry){*arena, value};
    cache_put(cache, key, entry, arena->bytes);
    *arena = (Arena){0};
    return value;
}

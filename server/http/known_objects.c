#include "http/known_objects.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/cache.h"
#include "base/memory.h"

enum { SHORTEST_TEXT = 1024, BUDGET_BYTES = 48 << 20, MAX_ENTRIES = 16 };

typedef struct Entry {
    atomic_int holders; // the cache, and each request that uses it
    Arena arena;
    Objects objects;
} Entry;

struct KnownObjects {
    pthread_mutex_t mutex;
    Cache *cache;
};

static void release(void *resource) {
    Entry *entry = resource;
    if (atomic_fetch_sub(&entry->holders, 1) == 1) {
        arena_free(&entry->arena);
        free(entry);
    }
}

static void destroy(void *cache) {
    cache_destroy(cache);
}

KnownObjects *known_objects_create(Arena *arena) {
    KnownObjects *known = ARENA_NEW(arena, KnownObjects, 1);
    *known = (KnownObjects){PTHREAD_MUTEX_INITIALIZER, cache_create(BUDGET_BYTES, release)};
    arena_defer(arena, destroy, known->cache);
    return known;
}

const Objects *known_objects_find(KnownObjects *known, Bytes text, Arena *arena) {
    if (text.size < SHORTEST_TEXT) {
        return NULL;
    }
    Hash key = hash_bytes(text.data, text.size);
    pthread_mutex_lock(&known->mutex);
    Entry *entry = cache_get(known->cache, key);
    if (entry) {
        atomic_fetch_add(&entry->holders, 1);
        arena_defer(arena, release, entry);
    }
    pthread_mutex_unlock(&known->mutex);
    return entry ? &entry->objects : NULL;
}

void known_objects_add(KnownObjects *known, Bytes text, const Scene *scene) {
    if (text.size < SHORTEST_TEXT) {
        return;
    }
    Hash key = hash_bytes(text.data, text.size);
    Entry *entry = memory_zeroed(1, sizeof *entry);
    entry->holders = 1;
    entry->objects = scene_unpack((void *)scene_pack(scene, &entry->arena).data)->objects;
    size_t cost = entry->arena.bytes > BUDGET_BYTES / MAX_ENTRIES ? entry->arena.bytes
                                                                  : BUDGET_BYTES / MAX_ENTRIES;
    pthread_mutex_lock(&known->mutex);
    bool kept = cost <= BUDGET_BYTES && !cache_get(known->cache, key);
    if (kept) {
        cache_put(known->cache, key, entry, cost);
        cache_trim(known->cache);
    }
    pthread_mutex_unlock(&known->mutex);
    if (!kept) {
        release(entry);
    }
}

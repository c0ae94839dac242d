#include "base/cache.h"

#include <stdlib.h>
#include <sys/queue.h>

#include "base/memory.h"

enum { BUCKET_COUNT = 4096 };

typedef struct Entry {
    LIST_ENTRY(Entry) in_bucket;
    TAILQ_ENTRY(Entry) by_age;
    Hash key;
    void *value;
    size_t cost;
} Entry;

struct Cache {
    size_t budget, total;
    void (*release)(void *value);
    TAILQ_HEAD(, Entry) oldest_first;
    LIST_HEAD(, Entry) buckets[BUCKET_COUNT];
};

Cache *cache_create(size_t budget, void (*release)(void *value)) {
    Cache *cache = memory_zeroed(1, sizeof *cache);
    cache->budget = budget;
    cache->release = release;
    TAILQ_INIT(&cache->oldest_first);
    return cache;
}

void cache_destroy(Cache *cache) {
    cache->budget = 0;
    cache_trim(cache);
    free(cache);
}

Cache *cache_create_index(void) {
    return cache_create(0, NULL);
}

static void destroy_index(void *cache) {
    cache_destroy(cache);
}

Cache *cache_create_index_in(Arena *arena) {
    Cache *cache = cache_create_index();
    arena_defer(arena, destroy_index, cache);
    return cache;
}

void *cache_get(Cache *cache, Hash key) {
    Entry *entry = NULL;
    LIST_FOREACH(entry, &cache->buckets[key.low % BUCKET_COUNT], in_bucket) {
        if (hash_equal(entry->key, key)) {
            TAILQ_REMOVE(&cache->oldest_first, entry, by_age);
            TAILQ_INSERT_TAIL(&cache->oldest_first, entry, by_age);
            return entry->value;
        }
    }
    return NULL;
}

void cache_put(Cache *cache, Hash key, void *value, size_t cost) {
    Entry *entry = memory_zeroed(1, sizeof *entry);
    // Every entry costs something, so that a budget of zero empties the cache.
    *entry = (Entry){.key = key, .value = value, .cost = cost ? cost : 1};
    LIST_INSERT_HEAD(&cache->buckets[key.low % BUCKET_COUNT], entry, in_bucket);
    TAILQ_INSERT_TAIL(&cache->oldest_first, entry, by_age);
    cache->total += entry->cost;
}

void cache_trim(Cache *cache) {
    Entry *entry = TAILQ_FIRST(&cache->oldest_first);
    while (entry && cache->total > cache->budget) {
        Entry *next = TAILQ_NEXT(entry, by_age);
        LIST_REMOVE(entry, in_bucket);
        TAILQ_REMOVE(&cache->oldest_first, entry, by_age);
        cache->total -= entry->cost;
        if (cache->release) {
            cache->release(entry->value);
        }
        free(entry);
        entry = next;
    }
}

size_t cache_room(const Cache *cache) {
    return cache->budget > cache->total ? cache->budget - cache->total : 0;
}

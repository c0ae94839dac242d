#include "base/list.h"

#include <string.h>

void *list_reserve(Arena *arena, void *items, size_t count, size_t wanted, size_t *capacity,
                   size_t size) {
    if (items && wanted <= *capacity) {
        return items;
    }
    size_t doubled = count ? 2 * count : 8;
    *capacity = wanted > doubled ? wanted : doubled;
    void *larger = arena_alloc_raw(arena, *capacity, size);
    return items ? memcpy(larger, items, count * size) : larger;
}

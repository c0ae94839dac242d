#include "base/list.h"

#include <string.h>

void *list_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        return items;
    }
    *capacity = count ? count * 2 : 8;
    void *larger = arena_alloc_raw(arena, *capacity, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

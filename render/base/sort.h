// A radix sort: linear in the count, and stable.
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef struct SortItem {
    uint32_t key, item;
} SortItem;

// Sorts by the low `key_bits` of the keys, least first. The result is `items` or lies in `arena`.
SortItem *sort_by_key(SortItem *items, size_t count, int key_bits, Arena *arena);

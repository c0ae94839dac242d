#include "base/sort.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

SortItem *sort_by_key(SortItem *items, size_t count, int key_bits, Arena *arena) {
    SortItem *from = items, *to = arena_alloc_raw(arena, count, sizeof *to);
    for (int shift = 0; shift < key_bits; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[(from[i].key >> shift) % DIGITS + 1]++;
        }
        for (size_t digit = 1; digit < DIGITS; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (size_t i = 0; i < count; i++) {
            to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
        }
        SortItem *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

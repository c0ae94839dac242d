// Growable arrays in an arena. A list is any struct with `items`, `count` and `capacity`.
#pragma once

#include <stddef.h>

#include "base/arena.h"

#define LIST_OF(Type)                                                                              \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Appends one element and gives its address, for the caller to fill. Earlier elements may move.
#define LIST_PUSH(arena, list)                                                                     \
    ((list)->items = list_grow((arena), (void *)(list)->items, (list)->count, &(list)->capacity,   \
                               sizeof *(list)->items),                                             \
     &(list)->items[(list)->count++])

__attribute__((returns_nonnull)) void *list_grow(Arena *arena, void *items, size_t count,
                                                 size_t *capacity, size_t size);

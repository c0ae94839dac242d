// Growable arrays in an arena. A list is any struct with `items`, `count` and `capacity`.
#pragma once

#include <stddef.h>

#include "base/arena.h"

#define LIST_OF(Type)                                                                              \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Makes room for `wanted` elements, which may move the earlier ones.
#define LIST_RESERVE(arena, list, wanted)                                                          \
    ((list)->items = list_reserve((arena), (void *)(list)->items, (list)->count, (wanted),         \
                                  &(list)->capacity, sizeof *(list)->items))

// Sets the count. New elements are for the caller to fill.
#define LIST_RESIZE(arena, list, wanted)                                                           \
    (LIST_RESERVE((arena), (list), (wanted)), (list)->count = (wanted))

// Appends one element and gives its address.
#define LIST_PUSH(arena, list)                                                                     \
    (LIST_RESERVE((arena), (list), (list)->count + 1), &(list)->items[(list)->count++])

__attribute__((returns_nonnull)) void *list_reserve(Arena *arena, void *items, size_t count,
                                                    size_t wanted, size_t *capacity, size_t size);

// Memory that is freed by lifetime: everything taken from an arena goes when the arena does.
// A zeroed Arena is empty and ready. One thread at a time; allocation never returns NULL.
#pragma once

#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *blocks;
    struct ArenaCleanup *cleanups;
    size_t bytes; // taken from the heap so far
} Arena;

// Zeroed, and aligned for any type.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))

// Not zeroed: for large buffers that are about to be filled.
__attribute__((returns_nonnull)) void *arena_alloc_raw(Arena *arena, size_t count, size_t size);

__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *data, size_t size);
__attribute__((returns_nonnull, format(printf, 2, 3))) char *arena_printf(Arena *arena,
                                                                          const char *format, ...);

// Calls `release(resource)` when the arena is freed, the latest first.
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

// Leaves the arena empty and ready again.
void arena_free(Arena *arena);

#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

enum {
    FIRST_BLOCK_BYTES = 2048,
    LARGEST_BLOCK_BYTES = 64 * 1024,
    ALIGNMENT = alignof(max_align_t)
};

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t used, capacity;
    alignas(ALIGNMENT) unsigned char data[];
} ArenaBlock;

typedef struct ArenaCleanup {
    struct ArenaCleanup *next;
    void (*release)(void *);
    void *resource;
} ArenaCleanup;

static ArenaBlock *add_block(Arena *arena, size_t needed) {
    // Blocks grow with the arena, so that thousands of small arenas stay small.
    size_t usual = MIN(MAX(arena->bytes, FIRST_BLOCK_BYTES), LARGEST_BLOCK_BYTES);
    bool dedicated = needed > usual / 2;
    size_t capacity = dedicated ? needed : usual;
    ArenaBlock *block = memory_resize(NULL, 1, sizeof *block + capacity);
    // A large allocation goes behind the current block, which stays open for small ones.
    ArenaBlock **link = dedicated && arena->blocks ? &arena->blocks->next : &arena->blocks;
    *block = (ArenaBlock){.next = *link, .capacity = capacity};
    *link = block;
    arena->bytes += capacity;
    ASAN_POISON_MEMORY_REGION(block->data, capacity);
    return block;
}

void *arena_alloc_raw(Arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX) {
        memory_require(NULL);
    }
    // Always some padding, so that AddressSanitizer sees an overrun into the next allocation.
    size_t padded = (bytes + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1);
    ArenaBlock *block = arena->blocks;
    if (!block || block->capacity - block->used < padded) {
        block = add_block(arena, padded);
    }
    void *memory = block->data + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    void *memory = arena_alloc_raw(arena, count, size);
    return memset(memory, 0, count * size);
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *memory = arena_alloc_raw(arena, 1, size);
    return size ? memcpy(memory, data, size) : memory;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_copy(arena, memory_require(length < 0 ? NULL : text), (size_t)length + 1);
    free(text);
    return copy;
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource) {
    ArenaCleanup *cleanup = ARENA_NEW(arena, ArenaCleanup, 1);
    *cleanup = (ArenaCleanup){arena->cleanups, release, resource};
    arena->cleanups = cleanup;
}

void arena_free(Arena *arena) {
    for (ArenaCleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->next) {
        cleanup->release(cleanup->resource);
    }
    for (ArenaBlock *block = arena->blocks, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}

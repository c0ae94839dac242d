// Heap allocation that never returns NULL.
//
// Sizes are checked against the limits before they are allocated, so running out of memory is
// exceptional: the process exits with EXIT_OUT_OF_MEMORY, and the daemon tells the client why.
#pragma once

#include <stddef.h>

enum { EXIT_OUT_OF_MEMORY = 71 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Passes on another allocator's result, or exits if it is NULL.
__attribute__((returns_nonnull)) void *memory_require(void *allocated);

// Both are released with free().
__attribute__((returns_nonnull)) void *memory_zeroed(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *old, size_t count, size_t size);

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

void *memory_require(void *allocated) {
    if (!allocated) {
        (void)fputs("brume: out of memory\n", stderr);
        _Exit(EXIT_OUT_OF_MEMORY);
    }
    return allocated;
}

void *memory_zeroed(size_t count, size_t size) {
    return memory_require(calloc(count ? count : 1, size));
}

void *memory_resize(void *old, size_t count, size_t size) {
    return memory_require(reallocarray(old, count ? count : 1, size));
}

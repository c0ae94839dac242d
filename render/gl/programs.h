// Compiled shader programs, by their files and features. llvmpipe makes machine code for each
// drawing state too, and Mesa's disk cache keeps that only if each has its own program, so features
// name the state as well.
#pragma once

#include <stdint.h>

#include "base/cache.h"
#include "base/error.h"
#include "gl/defines.h"

typedef struct Programs {
    Cache *cache;
    uint64_t compiles, hits;
} Programs;

Programs programs_create(void);

// Makes a program current. The names are of files in shaders/; with no `vertex`, `main` is a
// compute shader.
bool programs_use(Programs *programs, const char *vertex, const char *main, const Defines *features,
                  Error *error);

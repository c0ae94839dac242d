// Compiled shader programs, by their files and features. llvmpipe makes machine code for each
// drawing state too, and Mesa's disk cache keeps that only if each has its own program, so features
// name the state as well.
#pragma once

#include <stdint.h>

#include "base/cache.h"
#include "base/error.h"
#include "gl/defines.h"

// A loaded program takes one to four megabytes, and one that is on disk loads in a few
// milliseconds. So the warm-up compiles the less common ones only to put them there.
typedef struct Programs {
    Cache *loaded, *passing; // the second is emptied after each render
    Cache *on_disk;          // the keys that this process has put there; NULL without a disk cache
    bool only_to_disk;       // what is compiled now is not kept loaded
    uint64_t compiles, hits; // one that comes back from the disk is a hit
} Programs;

Programs programs_create(bool has_disk_cache);
void programs_destroy(Programs *programs);

// Frees the compiler's own tables, until it is next needed.
void programs_release_compiler(void);

// Call between renders.
void programs_trim(Programs *programs);

// Makes a program current. The names are of files in shaders/; with no `vertex`, `main` is a
// compute shader.
bool programs_use(Programs *programs, const char *vertex, const char *main, const Defines *features,
                  Error *error);

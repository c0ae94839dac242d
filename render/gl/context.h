// The process's one OpenGL context. The back ends are loaded when they are asked for, so Brume
// builds and runs with either alone.
#pragma once

#include "base/error.h"
#include "gl/backend.h"

typedef struct ContextOptions {
    Backend backend;
    int threads;
    const char *shader_cache_dir; // an existing folder for Mesa's disk cache; NULL: none
} ContextOptions;

// Makes a context current on this thread for the rest of the process, and fills in `gl`.
bool context_open(const ContextOptions *options, Error *error);

// Whether Mesa keeps compiled programs on disk.
bool context_has_disk_cache(void);

// Whether a buffer can be the process's own memory, at any address.
bool context_shares_memory(void);

// For the back ends: each makes a context, and gives the function that finds its entry points.
typedef void *FindFunction(const char *name);
FindFunction *osmesa_open(Error *error);
FindFunction *egl_open(Error *error);

// Confines a worker, which parses untrusted files, for the rest of its life. Afterwards it can use
// the descriptors it already has, start threads, load Mesa and keep the shader cache. It cannot
// open other files or any socket, start or signal a process, or raise its limits.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct SandboxOptions {
    size_t memory_bytes;          // heap, thread stacks and other private memory; 0: no limit
    const char *shader_cache_dir; // an existing folder that stays writable; NULL: none
    bool gpu;                     // keeps /dev/dri in reach, for EGL
} SandboxOptions;

// Call it while the process has one thread and no GL context. After a failure, exit.
// A build with sanitizers has no memory limit, and keeps what their runtime needs.
bool sandbox_enter(const SandboxOptions *options, Error *error);

// False on a kernel without Landlock, where the sandbox does everything but hide files.
bool sandbox_hides_files(void);

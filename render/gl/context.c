#include "gl/context.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gl/api.h"

GlFunctions gl;

static bool has_disk_cache, shares_memory;

bool context_has_disk_cache(void) {
    return has_disk_cache;
}

bool context_shares_memory(void) {
    return shares_memory;
}

// A GPU that has AMD_pinned_memory takes only whole pages.
static bool can_share_memory(void) {
    gl.BindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, 0);
    return gl.GetError() == GL_NO_ERROR &&
           strstr((const char *)gl.GetString(GL_RENDERER), "llvmpipe");
}

// Mesa maps a sparse index file, and dies of SIGBUS if the disk is full when it is first written.
static bool reserve_cache_index(const char *cache_dir) {
    enum { INDEX_BYTES = 8 + 20 * 65536 };
    int folder = open(cache_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
    (void)mkdirat(folder, "mesa_shader_cache", 0700);
    int index = openat(folder, "mesa_shader_cache/index", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    bool reserved = index >= 0 && posix_fallocate(index, 0, INDEX_BYTES) == 0;
    close(index);
    close(folder);
    return reserved;
}

// NOLINTBEGIN(concurrency-mt-unsafe): the process has no other thread yet
static void configure_mesa(const ContextOptions *options) {
    char threads[16];
    // With none, llvmpipe rasterises on the calling thread, which is quicker than handing over.
    (void)snprintf(threads, sizeof threads, "%d", options->threads > 1 ? options->threads : 0);
    setenv("LP_NUM_THREADS", threads, 1);
    has_disk_cache = options->shader_cache_dir && reserve_cache_index(options->shader_cache_dir);
    if (has_disk_cache) {
        setenv("MESA_SHADER_CACHE_DIR", options->shader_cache_dir, 1);
        setenv("MESA_SHADER_CACHE_MAX_SIZE", "256M", 0);
    } else {
        setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    }
}
// NOLINTEND(concurrency-mt-unsafe)

bool context_open(const ContextOptions *options, Error *error) {
    configure_mesa(options);
    FindFunction *find = options->backend == BACKEND_EGL ? NULL : osmesa_open(error);
    if (!find && options->backend != BACKEND_OSMESA) {
        find = egl_open(error);
    }
    if (!find) {
        return false;
    }
#define LOAD(name) gl.name = find("gl" #name);
    GL_FUNCTIONS(LOAD)
#undef LOAD
    shares_memory = can_share_memory();
    gl.Disable(GL_DITHER);
    gl.PixelStorei(GL_PACK_ALIGNMENT, 1);
    return true;
}

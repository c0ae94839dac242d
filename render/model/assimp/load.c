#include "model/assimp/load.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <malloc.h>

typedef struct OnlyFile {
    struct aiFileIO io; // first, so that assimp's pointer to it is one to the whole
    const char *name;
    Bytes bytes;
    Arena *arena;
} OnlyFile;

typedef struct Handle {
    struct aiFile file; // first, likewise
    Bytes bytes;
    size_t at;
} Handle;

static size_t read_handle(struct aiFile *file, char *out, size_t size, size_t count) {
    Handle *handle = (Handle *)file;
    size_t available = size ? (handle->bytes.size - handle->at) / size : 0;
    count = count < available ? count : available;
    memcpy(out, handle->bytes.data + handle->at, count * size);
    handle->at += count * size;
    return count;
}

static size_t tell_handle(struct aiFile *file) {
    return ((Handle *)file)->at;
}

static size_t measure_handle(struct aiFile *file) {
    return ((Handle *)file)->bytes.size;
}

static enum aiReturn seek_handle(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    Handle *handle = (Handle *)file;
    const size_t bases[] = {
        [aiOrigin_SET] = 0, [aiOrigin_CUR] = handle->at, [aiOrigin_END] = handle->bytes.size};
    if (bases[origin] + offset > handle->bytes.size) {
        return aiReturn_FAILURE;
    }
    handle->at = bases[origin] + offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_handle(struct aiFileIO *io, const char *name, const char *mode) {
    const OnlyFile *only = (const OnlyFile *)io;
    if (strcmp(name, only->name) != 0 || mode[0] != 'r') {
        return NULL;
    }
    Handle *handle = ARENA_NEW(only->arena, Handle, 1);
    *handle = (Handle){{.ReadProc = read_handle,
                        .TellProc = tell_handle,
                        .FileSizeProc = measure_handle,
                        .SeekProc = seek_handle},
                       .bytes = only->bytes};
    return &handle->file;
}

static void close_handle(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    (void)file;
}

static void release_scene(void *scene) {
    aiReleaseImport(scene);
    // Its millions of small blocks would otherwise stay with the process.
    malloc_trim(0);
}

const struct aiScene *assimp_load(Import *import, Bytes file, const char *format,
                                  const char *name) {
    // assimp's scene keeps a pointer to this.
    OnlyFile *only = ARENA_NEW(&import->scratch, OnlyFile, 1);
    *only = (OnlyFile){
        {.OpenProc = open_handle, .CloseProc = close_handle}, name, file, &import->scratch};
    struct aiPropertyStore *options = aiCreatePropertyStore();
    // Otherwise a file of bare nodes is given a mesh that shows them.
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    // The pose turns it, so that the scene's `up_axis` can take the file's place.
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
    const struct aiScene *scene =
        aiImportFileExWithProperties(name, aiProcess_Triangulate, &only->io, options);
    aiReleasePropertyStore(options);
    if (!scene) {
        error_set(import->error, ERROR_INVALID,
                  "the %s file cannot be read, and may be cut short: %.400s", format,
                  aiGetErrorString());
        return NULL;
    }
    arena_defer(&import->scratch, release_scene, (void *)scene);
    return scene;
}

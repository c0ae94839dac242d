// Where a job's files come from. Workers can open nothing, so they are handed descriptors.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"

typedef struct SharedFile {
    const char *name;      // as it was found; the referrer of the files that this one names
    int descriptor;        // read-only
    uint64_t offset, size; // the offset is a multiple of the page size
    Hash key;              // from file_key
    bool is_in_shared_memory;
} SharedFile;

typedef struct JobFiles {
    // As FileSource.open in assets/file.h. The descriptor stays open as long as `arena`.
    bool (*open)(const void *context, const char *name, const char *referrer, Arena *arena,
                 SharedFile *file, Error *error);
    const void *context;
} JobFiles;

typedef enum FileKeyKind {
    FILE_KEY_CONTENT,
    FILE_KEY_ASSET_ID,
    FILE_KEY_INODE,
    FILE_KEY_SERIAL
} FileKeyKind;

// The kind keeps an upload whose content is an asset's id from passing for that asset.
static inline Hash file_key(FileKeyKind kind, const void *data, size_t size) {
    return hash_more((Hash){.low = kind}, data, size);
}

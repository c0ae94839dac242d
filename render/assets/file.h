// The renderer opens nothing itself: it asks its host for files by name.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/hash.h"

typedef struct File {
    const char *name; // short enough for a message; for a path, the one that was found
    Bytes bytes;
    Hash key; // equal keys mean equal bytes
} File;

typedef struct FileSource {
    // Opens a file, which stays valid as long as `arena`. `referrer` is NULL for a name in the
    // scene, or else the File.name of the model that names it. ERROR_NOT_FOUND if there is none.
    bool (*open)(void *context, const char *name, const char *referrer, Arena *arena, File *file,
                 Error *error);
    void *context;
} FileSource;

// The file's bytes live in `arena`.
bool file_from_data_uri(const char *uri, Arena *arena, File *file, Error *error);

// Opens a file that the scene names, through the render's resolver. A missing file is
// ERROR_INVALID, with its name.
bool file_open(const FileSource *source, const char *name, const char *referrer, Arena *arena,
               File *file, Error *error);

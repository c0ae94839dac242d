// Files for the commands, which read the user's own disk. The service never uses this.
#pragma once

#include "base/bytes.h"
#include "files/source.h"

typedef struct LocalFiles {
    const char *folder;   // that the scene's paths are relative to; NULL: the current one
    const char *data_dir; // where asset ids are looked up; NULL: nowhere
} LocalFiles;

// A model's own files are relative to the model, and found in another letter case if need be.
// `files` must outlive the result, which any number of threads may use.
JobFiles local_files(const LocalFiles *files);

// The folder part of a path, "." if it has none.
const char *path_folder(const char *path, Arena *arena);

// All of a file or pipe, or of standard input for "-", followed by a NUL.
bool local_read(const char *path, Arena *arena, Bytes *bytes, Error *error);

// Files that the user of a command names. No client of the service can reach them.
#pragma once

#include "assets/path.h"
#include "base/bytes.h"
#include "files/source.h"

typedef struct LocalFiles {
    const char *folder;   // that the scene's paths are relative to; NULL: the current one
    const char *data_dir; // where asset ids are looked up; NULL: nowhere
    const char *allowed;  // optional: one more folder in which a model's own files may lie
} LocalFiles;

// A model's own files are relative to the model, and found in another letter case if need be. A
// model may come from anyone, so they must lie below its folder, `../textures`, `folder` or
// `allowed`. `files` must outlive the result, which any number of threads may use.
JobFiles local_files(const LocalFiles *files);

// All of a file or pipe, or of standard input for "-", followed by a NUL.
bool local_read(const char *path, Arena *arena, Bytes *bytes, Error *error);

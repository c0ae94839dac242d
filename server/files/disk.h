// Writing to the disk so that a reader sees a whole file or none.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

// These three set errno on failure.
bool disk_make_folders(const char *path);
bool disk_sync_folder(const char *path, Arena *arena);
bool disk_write_all(int descriptor, Bytes bytes);

// Closes `descriptor` when the arena is freed.
void disk_close_with(Arena *arena, int descriptor);

// A file that takes the place of `path` only once it is complete. "-" is standard output, and a
// device or pipe is written directly.
typedef struct OutputFile OutputFile;

// Freeing `arena` without a commit leaves `path` as it was.
OutputFile *output_file_open(const char *path, Arena *arena, Error *error);
bool output_file_write(OutputFile *file, Bytes bytes, Error *error);
bool output_file_commit(OutputFile *file, Error *error);

// All three in one.
bool output_file_save(const char *path, Bytes bytes, Error *error);

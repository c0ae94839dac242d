// The files of one request: those sent with it, and the assets that it names. A worker can reach
// these and nothing else.
#pragma once

#include "store/store.h"

typedef struct SuppliedFiles SuppliedFiles;

// It lives in `arena`. `store` may be NULL.
SuppliedFiles *supplied_create(const Store *store, Arena *arena);

// Copies in a file, which goes by `name`, and by `filename` too unless that is NULL.
bool supplied_add(SuppliedFiles *files, const char *name, const char *filename, Bytes content,
                  Error *error);

// Adds a file that the client has put into `memory`, at the `place` "OFFSET+SIZE". It is neither
// copied nor read here, so it counts as different from every other file.
bool supplied_add_shared(SuppliedFiles *files, const char *name, int memory, const char *place,
                         Error *error);

// For scene_visit_files, with the SuppliedFiles as context. It fails unless the name is a data:
// URI, an added file or an asset. An asset is held open, so deleting it cannot harm the render.
bool supplied_pin(void *context, const char *name, Error *error);

// Stands for the added files' names and contents, and is the same in every process.
Hash supplied_fingerprint(const SuppliedFiles *files);

// For any number of threads, once nothing more is added or pinned.
JobFiles supplied_files(const SuppliedFiles *files);

// The asset store: immutable files named by their SHA-256. docs/api.md gives its layout.
//
// It keeps no state in memory, so any number of threads and servers may share one folder.
#pragma once

#include <time.h>

#include "base/bytes.h"
#include "files/source.h"

typedef struct Store {
    const char *folder;
    size_t capacity; // bytes of all assets together
} Store;

enum { ASSET_ID_SIZE = sizeof "sha256:" + 64 };

typedef struct Asset {
    char id[ASSET_ID_SIZE];
    uint64_t size;
    time_t created;
} Asset;

typedef LIST_OF(Asset) Assets;

// Whether a file name is meant as an asset id, well-formed or not.
bool store_names_asset(const char *name);

// Makes the folders, and clears away the uploads of servers that died.
bool store_prepare(const Store *store, Error *error);

// The file stays readable as long as `arena`, even if the asset is deleted.
bool store_open(const Store *store, const char *id, Arena *arena, SharedFile *file, Error *error);

bool store_delete(const Store *store, const char *id, Error *error);

// Sorted by id.
Assets store_list(const Store *store, Arena *arena);

// Where the store keeps what, for the files of this folder alone.
#pragma once

#include "store/store.h"

#define ID_PREFIX "sha256:"
enum { PREFIX_LENGTH = sizeof ID_PREFIX - 1, DIGEST_LENGTH = ASSET_ID_SIZE - sizeof ID_PREFIX };

const char *store_path(const Store *store, const char *name, Arena *arena);

// NULL if the id is malformed.
const char *store_asset_path(const Store *store, const char *id, Arena *arena, Error *error);

// Says why the store cannot do `action`, going by errno. Always false.
bool store_failed(const char *action, Error *error);

// An asset on its way into the store.
#pragma once

#include "store/store.h"

typedef struct Upload Upload;

// Freeing `arena` without a commit leaves no trace of it.
Upload *upload_begin(const Store *store, Arena *arena, Error *error);
bool upload_write(Upload *upload, Bytes bytes, Error *error);

// On success the asset is safely on the disk. `is_new` is false if it was there already.
bool upload_commit(Upload *upload, Asset *asset, bool *is_new, Error *error);

// Removes what servers that died left behind. The caller holds the store's lock.
void uploads_remove_dead(const Store *store, Arena *arena);

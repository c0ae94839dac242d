// A ZIP that is handed on piece by piece while it is written. Entries are stored, not compressed.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct Zip Zip;

// It lives in `arena`.
Zip *zip_create(Arena *arena);
void zip_add(Zip *zip, const char *name, Bytes content);

// Writes the directory, without which no reader takes the ZIP for whole.
void zip_finish(Zip *zip);

// What was written since the last call. It is valid until the next use of `zip`.
Bytes zip_take(Zip *zip);

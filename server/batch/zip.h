// A ZIP that is handed on piece by piece while it is written. Entries are stored, not compressed.
// Each has its size and checksum in front of it, without which a reader of a stream, such as Java's
// ZipInputStream, cannot find its end. libarchive always puts them behind. One thread at a time.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef struct Zip Zip;

// It lives in `arena`.
Zip *zip_create(Arena *arena);

// `name` is ASCII. Both are copied.
void zip_add(Zip *zip, const char *name, Bytes content);

// Writes the directory, without which no reader takes the ZIP for whole.
void zip_finish(Zip *zip);

// What was written since the last call. It is valid until the next use of `zip`.
Bytes zip_take(Zip *zip);

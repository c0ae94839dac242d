// Decompresses a gzip or zlib body piece by piece.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

typedef struct Inflater Inflater;

// It lives in `arena`.
Inflater *inflater_create(Arena *arena);

// Takes from the front of `input`. `output` lasts until the next call, and is empty once all of
// `input` has come out.
bool inflater_next(Inflater *inflater, Bytes *input, Bytes *output, Error *error);

// Fails if the stream is not complete.
bool inflater_finish(const Inflater *inflater, Error *error);

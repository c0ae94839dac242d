// A batch's result, a ZIP or an animation, in pieces that are made as they are asked for.
#pragma once

#include "batch/run.h"

typedef struct BatchStream BatchStream;

// Starts the work, which stops when `arena` is freed.
BatchStream *batch_stream_start(const BatchJob *job, Arena *arena);

// The piece is valid until the next call, and empty at the end. A ZIP that fails after its first
// piece gives one more, the entry error.json, and never gets its directory.
bool batch_stream_next(BatchStream *stream, Bytes *piece, Error *error);

// Those of the first picture, once there has been a piece.
const Warnings *batch_stream_warnings(const BatchStream *stream);

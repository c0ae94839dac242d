// A picture's fragments with their materials, packed into batches for the shaders. Which tiles
// share a batch depends on the threads, but no fragment depends on its neighbours in one.
#pragma once

#include "raster/tile.h"

// A batch's fragments are the pixels of a target this wide, and are shaded in blocks of four rows.
enum { BATCH_WIDTH = GBUFFER_WIDTH, BATCH_BLOCK = 4 * BATCH_WIDTH };

// Where one tile's fragments lie in a batch, by FragmentKind.
typedef struct TileRuns {
    uint32_t starts[FRAGMENT_KINDS], counts[FRAGMENT_KINDS];
} TileRuns;

// Surfaces fill a batch from its start, and have texels. The sky fills it from its end, and has
// only headers. Both are padded to whole blocks. The very last is always the first pixel's sky.
typedef struct Batch {
    GBufferSpan span;
    size_t capacity; // a multiple of BATCH_BLOCK
    size_t surface_count, sky_count;
    const TileRuns *tiles;
    size_t tile_count;
    bool has_layers; // its tiles may have translucent fragments; those that cannot are kept apart
} Batch;

typedef struct GBufferWriter GBufferWriter;

// `list` is for DRAW_COLOR, and must outlive the writer.
GBufferWriter *gbuffer_begin(const DrawList *list);
void gbuffer_end(GBufferWriter *writer);

// The least capacity that the next batch must have, or 0 once the picture is complete.
size_t gbuffer_needs(const GBufferWriter *writer);

// Fills a batch whose span and capacity are set, on all threads. Its tiles live in `arena`. Fails
// if too many translucent surfaces overlap.
bool gbuffer_fill(GBufferWriter *writer, Batch *batch, Arena *arena, Error *error);

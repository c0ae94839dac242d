// The translucent fragments of a tile, in their order for each sample.
#pragma once

#include "raster/tile.h"

// The most that a tile may have, or 512 for each pixel.
enum { MOST_LAYER_FRAGMENTS = 512 * TILE_PIXELS };

// A zeroed one is ready. One thread at a time.
typedef struct Layers {
    GBufferSpan span; // whose headers count from its own start
    size_t count, capacity;
    // For each pixel, 1 + the index of its nearest fragment and of its farthest so far; or 0.
    uint32_t firsts[TILE_PIXELS], lasts[TILE_PIXELS];
    float transmittances[TILE_PIXELS][4]; // of each sample's layers so far
    float alphas[4 * TILE_PIXELS];
} Layers;

// Call it once the tile's opaque samples are sorted. The count is a multiple of FRAGMENT_GROUP.
// False if there are too many.
bool layers_peel(Layers *layers, Tile *tile);

void layers_free(Layers *layers);

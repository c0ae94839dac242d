// A photo's cells, cut into regions of smoothly varying colour, for sky.c to judge.
#pragma once

#include "photo/sky.h"

enum {
    TOP_ROWS = 3,   // some cameras leave their first rows black
    CLIPPED = 245,  // a channel at this level hides edges
    CLOUD_EDGE = 14 // levels from one cell to the next, at most
};

#define HORIZON_MARGIN 0.02F // radians; the ground ahead may fall away

typedef struct Region {
    uint32_t area, top;   // cells in all, and in the top rows
    uint32_t solid, bare; // cells with measurements, and cells that gave no return
    uint32_t darker_below, brighter_below, columns_seen; // columns, by what lies under it
    uint64_t sums[3];
    Rgba color; // the mean
    Cell kind;
} Region;

typedef struct SkyRegions {
    const SkySearch *search;
    const Rgba *colors;
    size_t width, height, area;
    uint8_t *cells;
    uint8_t *roughness; // the greatest difference from a neighbouring cell
    uint8_t *evidence;
    uint32_t *labels; // of each cell's region; 0 for a cell in none
    Region *regions;
    size_t region_count;
    int surface_level; // the median brightness of solid cells
} SkyRegions;

// `cells` is in `arena`, with only the solid ones marked, and all else in `scratch`.
SkyRegions sky_regions_cut(const SkySearch *search, Arena *arena, Arena *scratch);

// The index of the guide's pixel that stands for a cell.
size_t sky_regions_pixel(const SkyRegions *cut, size_t column, size_t row);

// `margin` is in radians.
static inline bool is_below_horizon(const SkyRegions *cut, size_t column, size_t row,
                                    float margin) {
    const SkySearch *search = cut->search;
    float factor = (float)search->guide->width / (float)cut->width;
    return ground_inverse_depth(&search->ground, ((float)column + 0.5F) * factor,
                                ((float)row + 0.5F) * factor) >
           margin / search->ground.camera_height;
}

// A photo's cells, cut into regions of smoothly varying colour, for sky.c to judge.
#pragma once

#include <sys/param.h>

#include "photo/sky.h"

enum {
    MEASURED_SHARE = 8, // per cent of a region's cells that show it to be a surface
    TOP_ROWS = 3,       // some cameras leave their first rows black
    CLIPPED = 245,      // a channel at this level hides edges
    CLOUD_EDGE = 14     // levels from one cell to the next, at most
};

#define HORIZON_MARGIN 0.02F // radians; the ground ahead may fall away

typedef struct Region {
    uint32_t area, top;                    // cells in all, and in the top rows
    uint32_t solid, bare;                  // cells with measurements, and cells that gave no return
    uint32_t darker_below, brighter_below; // columns, by what lies under it
    uint32_t columns, columns_seen;        // all of them, and one past the last
    uint32_t edges; // the sum of its cells' edges, in per cent of their brightness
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

// White, grey, blue, or the pale warm colours around a low sun.
static inline bool has_sky_hue(Rgba color) {
    int brightest = rgba_brightest(color);
    bool green = color.g > MAX(color.r, color.b) + 6;
    int warmth = color.r - color.b;
    return !green && warmth < 12 + MAX(brightest - 150, 0) * 3 / 2;
}

static inline bool is_measured(const Region *region) {
    return region->kind == CELL_SURFACE ||
           (region->solid > region->bare && 100 * region->solid > MEASURED_SHARE * region->area);
}

static inline Rgba region_color(const Region *region) {
    uint32_t area = MAX(region->area, 1);
    return (Rgba){(uint8_t)(region->sums[0] / area), (uint8_t)(region->sums[1] / area),
                  (uint8_t)(region->sums[2] / area), 0};
}

// `cells` is in `arena`, with only the solid ones marked, and all else in `scratch`.
SkyRegions sky_regions_cut(const SkySearch *search, Arena *arena, Arena *scratch);

void sky_regions_add(const SkyRegions *cut, size_t cell, Region *region);

// Sets each region's colour and what lies under it, once all its cells are added and labelled.
void sky_regions_describe(const SkyRegions *cut);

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

// Density grids: three-dimensional arrays from NPY and OpenVDB files.
#pragma once

#include <stdint.h>

#include "image/reader.h"

enum { GRID_MOST_CELLS = 512 * 512 * 512, GRID_LONGEST_SIDE = 2000 };

// Finite values that are not negative, with x running fastest and then y.
typedef struct Grid {
    int width, height, depth;
    float *cells;
} Grid;

static inline size_t grid_cell_count(const Grid *grid) {
    return (size_t)grid->width * (size_t)grid->height * (size_t)grid->depth;
}

// The format is known by content. Negative values become 0. The cells live in `arena`. Thread-safe.
bool grid_decode(Bytes file, Arena *arena, Grid *grid, Error *error);

// For the formats' readers: checks the size, then creates a grid of zeros.
bool grid_allocate(const Reader *reader, const int64_t size[3], Grid *grid);

// The active voxels of the grid named "density", or else of the first grid of floats.
bool read_vdb(const Reader *reader, Grid *grid);

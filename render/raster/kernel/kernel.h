// What the files of one width share. tile.h describes those that a RasterKernel lists.
#pragma once

#include "raster/kernel/shuffles.h"
#include "raster/tile.h"

void KERNEL(cover_boxes)(const DrawList *list, const RasterDraw *draw, const Boxes *boxes,
                         int count, Rectangle within, BoxCovers *covers);
void KERNEL(draw_opaque)(Tile *tile);
bool KERNEL(begin_peeling)(Tile *tile);
bool KERNEL(draw_layer)(Tile *tile);
void KERNEL(sort_samples)(const Tile *tile, Fragments lists[FRAGMENT_KINDS]);
void KERNEL(interpolate)(Tile *tile, const Fragments *fragments, GBufferSpan span, float *alphas);
void KERNEL(interpolate_aovs)(Tile *tile, const Fragments *fragments, const AovPlanes *planes);

// Draws a cluster of the tile's list, and says whether it has won a sample.
bool KERNEL(draw_cluster)(Tile *tile, size_t index, bool peeling);

// Writes the records of those of a cluster's triangles that `wanted` has bits for.
void KERNEL(write_records)(Tile *tile, size_t index, unsigned wanted);

// The alpha of a triangle with a record, at places in pixels from the tile's corner.
Floats KERNEL(triangle_alpha)(const Tile *tile, uint32_t id, Floats x, Floats y);

// A back face is stored this much farther away, as a share of its depth, so that of two faces that
// coincide the one turned to the camera wins.
#define BACK_FACE_BIAS 0x1p-17F

INLINE float back_face_factor(const DrawList *list) {
    return list->view.orthographic ? 1 + BACK_FACE_BIAS : 1 - BACK_FACE_BIAS;
}

// From a cluster's corners to the picture, a triangle to a lane. Drawing and interpolating both
// start here, so they agree on every triangle.
#pragma once

#include "raster/clip.h"
#include "raster/kernel/kernel.h"

// The widest triangle whose edge functions fit 32 bits, in pixels.
enum { WIDEST_IN_LANES = 500 };

typedef struct Projected {
    Floats clip_x[3], clip_y[3], w[3];
    Floats x[3], y[3], weight[3], depth[3]; // pixels from the middle; 1 / w; stored depth
    Ints snapped_x[3], snapped_y[3];        // subpixels from the tile's corner
    Mask inside[3];                         // the clip planes; the rest means nothing otherwise
    Ints left, top, right, bottom;          // of the snapped corners
    Floats area;     // twice that between them, with its exact sign: positive if clockwise
    Mask all_inside; // all three corners
    Mask is_plain;   // the vector code can draw it; the others are for clip_primitive
} Projected;

INLINE Floats by_row(const float row[4], Vectors p) {
    return (row[0] * p.x + row[1] * p.y) + (row[2] * p.z + row[3]);
}

// `first` is the triangle of the first lane.
INLINE Vectors corner_positions(const Cluster *cluster, int corner, int first) {
    const float(*axes)[CLUSTER_SIZE] = cluster->positions[corner];
    return (Vectors){load_floats(axes[0] + first), load_floats(axes[1] + first),
                     load_floats(axes[2] + first)};
}

INLINE Vectors from_pivot(const RasterDraw *draw, Vectors p) {
    return (Vectors){p.x - draw->pivot[0], p.y - draw->pivot[1], p.z - draw->pivot[2]};
}

INLINE Ints difference(Ints a, Ints b) {
    return (Ints)((Words)a - (Words)b);
}

// The product may need 35 bits. Where it is small, its low 32 are exact; elsewhere a float will do.
INLINE Floats snapped_area(const Ints x[3], const Ints y[3]) {
    Ints x1 = difference(x[1], x[0]), y1 = difference(y[1], y[0]);
    Ints x2 = difference(x[2], x[0]), y2 = difference(y[2], y[0]);
    Floats rough = to_floats(x1) * to_floats(y2) - to_floats(y1) * to_floats(x2);
    Ints low_bits = (Ints)((Words)x1 * (Words)y2 - (Words)y1 * (Words)x2);
    return choose(less(absolute(rough), floats(0x1p30F)), to_floats(low_bits), rough);
}

INLINE void project(const Tile *tile, const TileCluster *shown, int first, Projected *p) {
    const DrawList *list = tile->list;
    const RasterDraw *draw = shown->draw;
    bool parallel = list->view.orthographic;
    Ints tile_x = ints((tile->pixels.left - list->middle_x) * SUBPIXELS);
    Ints tile_y = ints((tile->pixels.top - list->middle_y) * SUBPIXELS);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        Vectors position = from_pivot(draw, corner_positions(shown->cluster, i, first));
        Floats view_depth = by_row(draw->rows[2], position);
        p->clip_x[i] = by_row(draw->rows[0], position);
        p->clip_y[i] = by_row(draw->rows[1], position);
        p->w[i] = parallel ? floats(1) : view_depth;
        p->weight[i] = 1 / p->w[i];
        p->depth[i] = parallel ? -view_depth : p->weight[i];
        p->x[i] = p->clip_x[i] * p->weight[i];
        p->y[i] = p->clip_y[i] * p->weight[i];
        p->inside[i] = less(floats(0), p->w[i]) & at_most(p->depth[i], floats(list->near)) &
                       less(maximum(absolute(p->x[i]), absolute(p->y[i])), floats(GUARD_BAND));
        p->snapped_x[i] = difference(rounded(p->x[i] * (float)SUBPIXELS), tile_x);
        p->snapped_y[i] = difference(rounded(p->y[i] * (float)SUBPIXELS), tile_y);
    }
    const Ints *x = p->snapped_x, *y = p->snapped_y;
    p->left = ints_minimum(x[0], ints_minimum(x[1], x[2]));
    p->top = ints_minimum(y[0], ints_minimum(y[1], y[2]));
    p->right = ints_maximum(x[0], ints_maximum(x[1], x[2]));
    p->bottom = ints_maximum(y[0], ints_maximum(y[1], y[2]));
    p->area = snapped_area(x, y);
    Ints extent = ints_maximum(difference(p->right, p->left), difference(p->bottom, p->top));
    p->all_inside = p->inside[0] & p->inside[1] & p->inside[2];
    p->is_plain =
        p->all_inside & ints_less(extent, ints(draw->margin > 0 ? 0 : WIDEST_IN_LANES * SUBPIXELS));
}

// For plain triangles. The picture's y runs down, so a front face is anticlockwise in it too.
INLINE Mask faces_away(const Projected *p, const RasterDraw *draw) {
    return less(floats(0), draw->mirrored ? -p->area : p->area);
}

INLINE void clip_lane(const Tile *tile, const TileCluster *shown, const Projected *p, int first,
                      int lane, Interpolation *interpolation, Outline *outline) {
    Corner corners[3];
    for (int i = 0; i < 3; i++) {
        const float(*axes)[CLUSTER_SIZE] = shown->cluster->positions[i];
        int at = first + lane;
        corners[i] = (Corner){{axes[0][at], axes[1][at], axes[2][at]},
                              mask_bits(p->inside[i]) >> lane & 1,
                              p->snapped_x[i][lane],
                              p->snapped_y[i][lane]};
    }
    clip_primitive(tile->list, shown->draw, corners, tile->pixels, interpolation, outline);
}

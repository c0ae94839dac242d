// The Delaunay triangulation of points at whole pixels.
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef struct Site {
    int32_t x, y;
} Site;

// Indices of sites, in the order that makes `site_area` positive.
typedef struct Triangle {
    int32_t corner[3];
} Triangle;

typedef struct Triangles {
    const Triangle *items;
    size_t count;
} Triangles;

// Twice the signed area of a triangle.
static inline int64_t site_area(Site a, Site b, Site c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

// The sites must be distinct and lie within `width` × `height`. The result lives in `arena`.
// Slivers along the convex hull may be missing, and sites on one line give no triangles.
Triangles delaunay_triangulate(const Site *sites, size_t count, int width, int height,
                               Arena *arena);

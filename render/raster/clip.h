// What the vector code leaves to double precision: triangles that are very large in the picture or
// must be clipped, and lines and points.
#pragma once

#include "raster/draw_list.h"

// A value that is linear across the picture, in pixels from a tile's corner.
typedef struct Plane {
    float dx, dy, at;
} Plane;

typedef struct Corner {
    Vec3 position; // in the mesh's space
    // If the vector code has found it inside the clip planes, neighbouring triangles use this place
    // for it. So must this one, or a crack would open between them.
    bool is_snapped;
    int32_t x, y; // in subpixels from the tile's corner
} Corner;

// Over a primitive, an attribute is (a₀ · weight + (a₁ − a₀) · second + (a₂ − a₀) · third) /
// weight.
typedef struct Interpolation {
    Plane weight, second, third;
    Plane depth;
    bool is_back;
} Interpolation;

enum { MOST_OUTLINE_CORNERS = 8 };

// A convex polygon, in subpixels from the tile's corner. It may have no corners.
typedef struct Outline {
    int count;
    int32_t x[MOST_OUTLINE_CORNERS], y[MOST_OUTLINE_CORNERS];
    float nearest, farthest; // stored depths
} Outline;

// `tile` is its rectangle in the picture. `outline` may be NULL.
void clip_primitive(const DrawList *list, const RasterDraw *draw, const Corner corners[3],
                    Rectangle tile, Interpolation *interpolation, Outline *outline);

// The data channels (arbitrary output variables) of a view: what lies at each pixel's centre.
#pragma once

#include "raster/tile.h"

// Where nothing is hit the depth is infinite, and the normal and the instance are 0. The planes
// live in `arena`. `list` is for DRAW_AOVS, with one sample.
AovPlanes aovs_draw(const DrawList *list, Arena *arena);

// A unit vector.
Vec3 aov_normal(uint32_t packed);

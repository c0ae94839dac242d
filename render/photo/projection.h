// A camera matrix, which takes a point to (u·z, v·z, z), and the depth map that it makes of a
// cloud.
#pragma once

#include "image/image.h"
#include "photo/cloud.h"
#include "scene/camera.h"

// The lens that the matrix contains.
Intrinsics projection_intrinsics(const Transform *projection);

// Overwrites `map` with the depth of the nearest point in each pixel, and NAN where there is none.
// Fails if no point is in view.
bool projection_draw(const Transform *projection, const Cloud *cloud, const Image *map,
                     Error *error);

// Depth for a photo that has none.
#pragma once

#include "photo/ground.h"

// Overwrites `map` with the depth of the ground, up to a backdrop that stands on it. `sky` is
// non-zero for each pixel that is sky, whose depth is left for the caller to set.
void level_ground_depth(const Image *map, const uint8_t *sky, const Ground *ground);

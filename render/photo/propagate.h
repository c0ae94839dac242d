// Filling of wide holes, such as all that lies above a LiDAR sweep.
#pragma once

#include "photo/ground.h"

// Gives every hole of `map` a depth from the surface that it joins most smoothly in `guide`, which
// has the same size. `sky`, if not NULL, is non-zero at pixels that no surface continues through.
// With a `blur`, in pixels, the outlines of near things are softened where the guide has no edge.
// The map must have a value that is no hole. Meant for a few hundred thousand pixels at most.
void propagate_depth(const Image *map, const Image *guide, const uint8_t *sky, const Ground *ground,
                     float blur);

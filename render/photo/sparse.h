// Interpolation between scattered depths, such as a LiDAR sweep's.
#pragma once

#include "photo/evidence.h"
#include "photo/ground.h"

// Fills the holes of `map` that lie between nearby depths, and leaves wider ones. `evidence` has a
// value for each pixel, EVIDENCE_MEASURED or EVIDENCE_NONE, and is brought up to date. With
// `drop_hidden`, depths of points that the camera cannot see are replaced.
void sparse_interpolate(const Image *map, const Image *guide, const Intrinsics *lens,
                        const Ground *ground, bool drop_hidden, uint8_t *evidence);

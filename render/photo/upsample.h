// Joint upsampling: planes stay flat, and edges move to the photo's, with no depths in between.
#pragma once

#include "image/image.h"

// Fills each hole of `map` from `coarse_map`, which has none. Each map has a guide of its own size.
void upsample_into_holes(const Image *map, const Image *guide, const Image *coarse_map,
                         const Image *coarse_guide, Arena *scratch);

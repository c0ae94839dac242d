// Drops depths that the pixels of their colour around them contradict.
#pragma once

#include "image/image.h"

// Makes holes of them. `radius` is in the map's pixels.
void outliers_vote_out(const Image *map, const Image *guide, float radius);

// Where a depth of `before` has changed in `after`, makes holes of the pixels of `fine` that do not
// have the new one. They count as measured no longer.
void outliers_drop_pixels(const Image *fine, uint8_t *evidence, const Image *before,
                          const Image *after, Arena *scratch);

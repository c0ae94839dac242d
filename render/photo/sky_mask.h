// The sky as a mask or label image gives it.
#pragma once

#include "image/image.h"

// Gives 1 for each pixel of `guide` that the mask marks, and else 0, in `arena`. `label` is as in
// PhotoUse. Fails if the mask has another shape, or holds labels but none is chosen.
const uint8_t *sky_from_mask(const Image *mask, int label, const Image *guide, Arena *arena,
                             Error *error);

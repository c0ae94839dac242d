// Smaller copies of a photo as 8-bit RGBA (a guide), and of a map as depth_to_metres gives it.
// Each new pixel is the mean of those that it covers.
#pragma once

#include "image/image.h"

// May return `guide` itself.
Image guide_shrink(const Image *guide, int width, int height, Arena *arena);

// Averages inverse depth, which is linear across a plane, and leaves out holes.
Image depth_shrink(const Image *map, int width, int height, Arena *arena);

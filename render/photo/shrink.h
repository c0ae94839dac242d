// Smaller copies of a photo as 8-bit RGBA (a guide), and of a map as depth_to_metres gives it.
// Each new pixel is the mean of those that it covers.
#pragma once

#include "image/image.h"

// Where each of `parts` equal runs of `length` pixels starts, and where the last ends.
const size_t *run_starts(int length, int parts, Arena *arena);

// May return `guide` itself.
Image guide_shrink(const Image *guide, int width, int height, Arena *arena);

// The guide, shrunk by a whole factor to about 100,000 cells or fewer. The sky is found and wide
// holes are filled at that size, which sees a scene alike whatever the camera's resolution.
Image guide_cells(const Image *guide, Arena *arena);

// Averages inverse depth, which is linear across a plane, and leaves out holes.
Image depth_shrink(const Image *map, int width, int height, Arena *arena);

// One channel of any type at any size: each pixel takes the value at its centre. May return `map`.
Image map_resample(const Image *map, int width, int height, Arena *arena);

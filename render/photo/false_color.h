// Depth Anything's default output, which is inverse depth in false colour, often beside the photo.
#pragma once

#include "image/image.h"

// The map alone: the right half of a comparison picture, and grey again if its colours are those of
// the Inferno or the reversed Spectral palette. Any other image is returned as it is.
Image false_color_undo(const Image *stored, Arena *arena);

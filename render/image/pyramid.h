// Ever more blurred halves of a picture, made from its known pixels alone. The holes of each level
// are filled from the next: push-pull, from Gortler and others, "The Lumigraph", 1996.
#pragma once

#include "image/image.h"

typedef float Rgba __attribute__((vector_size(16), aligned(4)));

typedef LIST_OF(Image) Pyramid;

// `picture` is of Rgba, and `known` has a byte of 1 or 0 for each pixel. Fills the picture's holes
// in place, and gives all the levels, from the picture itself to one pixel.
Pyramid pyramid_fill(const Image *picture, const Image *known, Arena *arena);

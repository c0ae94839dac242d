// Drawn pixels to the file that a client asked for.
#pragma once

#include "image/image.h"
#include "scene/output.h"

typedef struct Encoded {
    Bytes bytes;
    double scale; // of a data channel in a PNG: what one stored unit stands for; else 0
} Encoded;

// `image` may be overwritten.
// - color, clear: sRGB RGBA, as U8, or as F32 in 0..1 for a 16-bit PNG or NPY. Alpha is kept only
//   with `keep_alpha`.
// - depth, distance: one F32 channel in metres, infinite where nothing is hit.
// - transmittance: one F32 channel, or three when the fog's extinction differs by colour.
// - normal: three F32 channels, a unit vector in world space, or zero where nothing is hit.
// - id: one F32 channel of whole numbers, 0 where nothing is hit.
bool image_encode(Image *image, bool keep_alpha, const Output *output, Arena *arena,
                  Encoded *encoded, Error *error);

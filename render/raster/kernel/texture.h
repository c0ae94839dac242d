// Trilinear texture filtering, as OpenGL defines it. sRGB texels are decoded before they are
// filtered.
#pragma once

#include "raster/kernel/kernel.h"

// Texture coordinates, and their derivatives from one pixel to the next.
typedef struct Coordinates {
    Floats u, v;
    Floats du_dx, dv_dx, du_dy, dv_dy;
} Coordinates;

// Gives linear red, green, blue and alpha. Only the channels that `channels` has bits for are set.
void KERNEL(filter_texture)(const Texture *texture, const TextureUse *use, const Coordinates *at,
                            unsigned channels, Floats rgba[4]);

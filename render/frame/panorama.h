// The light that an equirectangular picture casts.
#pragma once

#include "base/color.h"
#include "image/image.h"

enum { ENVIRONMENT_WIDTH = 256, ENVIRONMENT_HEIGHT = 128 };

// Both take linear float RGB.

// ENVIRONMENT_SLICES pictures, one below the other: what surfaces of growing roughness mirror.
// The last is also what a matte surface gets.
Image panorama_blur(const Image *panorama, Arena *arena);

// The mean colour just above the horizon.
Color panorama_horizon(const Image *panorama);

// Equirectangular pictures, as linear float RGB.
#pragma once

#include "base/color.h"
#include "image/image.h"

// Twice as wide as it is high. May return `panorama` itself.
Image panorama_resize(const Image *panorama, int height, Arena *arena);

// The mean colour just above the horizon.
Color panorama_horizon(const Image *panorama);

// Embedded ICC colour profiles.
#pragma once

#include "image/image.h"

// Converts an 8- or 16-bit RGBA image from `profile` to sRGB, in place; colours outside sRGB are
// clipped. An empty profile, or one of sRGB, changes no pixel. False, with nothing changed, if the
// profile is damaged. Thread-safe.
bool image_convert_to_srgb(const Image *image, Bytes profile);

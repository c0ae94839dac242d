// Gives every pixel of a photo a depth. Maps are as depth_to_metres gives them; a guide is the
// photo as 8-bit RGBA.
#pragma once

#include "image/image.h"
#include "scene/photo.h"

// A depth for each pixel of `guide`, with holes treated as asked and no NAN left. Valid values of a
// map of the same size stay exactly as they are. `map` may be overwritten, and returned.
Image depth_complete(const Image *map, const Image *guide, Holes holes, Arena *arena);

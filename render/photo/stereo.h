// The mistakes of a stereo matcher.
#pragma once

#include "photo/ground.h"

// Makes holes of speckles, of clipped highlights, of the left border that the other camera does not
// see, and of depths under the ground. `map` is the left camera's, in metres; `product` is the
// baseline times the focal length, which over a depth gives its disparity in pixels.
void stereo_reject(const Image *map, const Image *guide, float product, const Ground *ground);

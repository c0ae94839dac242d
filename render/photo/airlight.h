// The colour that fog would have in a photo's own light.
#pragma once

#include "base/color.h"
#include "image/image.h"

// From the photo alone, as sRGB RGBA, so that it does not depend on the depth that goes with it.
Color airlight_estimate(const Image *photo);

// The one of `count` estimates, at least one, whose brightness is their median.
Color airlight_median(const Color *estimates, size_t count);

// What the report says of the objects in view: their boxes, pixels, transmittance and masks.
#pragma once

#include <jansson.h>

#include "image/image.h"
#include "world/world.h"

// Whether any object is named or copied. If none is, nothing need be drawn for the labels.
bool labels_need_pixels(const World *world);

// A new reference: an object with the lists `objects` and `instances`. `numbers` and
// `transmittance` are those two channels, or empty if they are not needed.
json_t *labels_describe(const World *world, const Image *numbers, const Image *transmittance,
                        bool with_masks);

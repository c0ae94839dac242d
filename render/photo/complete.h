// Gives every pixel of a photo a depth. Maps are as depth_to_metres gives them; a guide is the
// photo as 8-bit RGBA.
#pragma once

#include "image/image.h"
#include "scene/camera.h"
#include "scene/photo.h"

// The values of the `depth_source` channel.
typedef enum DepthSource {
    DEPTH_SOURCE_MEASURED,
    DEPTH_SOURCE_FILLED,
    DEPTH_SOURCE_SKY,
    DEPTH_SOURCE_ESTIMATED
} DepthSource;

typedef struct Completion {
    const PhotoUse *use;
    const Image *guide;
    Intrinsics lens;    // of the guide
    const uint8_t *sky; // non-zero for each pixel of the guide that is sky; NULL: not known
} Completion;

// A depth for each pixel of the guide, with holes treated as asked and no NAN left. Valid values of
// a dense map of the same size stay exactly as they are. `map` may be overwritten, and returned; if
// it is all holes, depth is estimated. `sources` is set to a DepthSource for each pixel, which
// holds where the depth is finite, or to NULL if all were measured. Both results live in `arena`.
Image depth_complete(const Image *map, const Completion *completion, const uint8_t **sources,
                     Arena *arena);

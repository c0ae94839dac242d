// Finds the pixels that stand in front of the refracting glass nearest to them in the picture. No
// ray that has entered that glass can reach them. The ground under it does not count: a ray that
// seems to end on its near part has met it further back, where it looks much the same.
#pragma once

#include "frame/view.h"
#include "image/image.h"
#include "raster/gbuffer.h"

typedef struct Foreground {
    ViewData view;
    bool orthographic;
    // Of each pixel's nearest surface that is not seen through such glass.
    Image depths, is_level;
    // For each cell of pixels: the glass's depth and height, and whether there is any.
    Image glass, has_glass;
} Foreground;

Foreground foreground_create(const View *view, Arena *arena);

// The batch must still have its texels, of which there are LOBED_TEXELS for each fragment.
void foreground_add(Foreground *foreground, const Batch *batch);

// Call it once every batch is added. A pixel of the foreground has the byte 0, and the rest 1.
Image foreground_mask(const Foreground *foreground, Arena *arena);

// Puts a batch's finished fragments into the picture. Those that share a pixel are averaged as
// light, by their numbers of samples.
#pragma once

#include "image/image.h"
#include "raster/gbuffer.h"

typedef struct Resolve {
    Batch batch;
    void *colors;       // RGBA with straight alpha for each fragment, of the picture's type
    bool one_sky_color; // the batch's last fragment stands for all of its sky
    bool is_linear;     // else sRGB
    bool has_alpha;     // below 1
    Image *picture;     // RGBA, as U8 or F32
} Resolve;

void resolve_batch(const Resolve *resolve);

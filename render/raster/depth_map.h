// Shadow maps and the like: the depth of the nearest surface at each texel of a view.
#pragma once

#include "raster/draw_list.h"

// Fills width × height `depths`, top row first, with 1 at the near plane and 0 where nothing is.
// An orthographic view's fall evenly to 0 at its far plane, and what lies before its near plane
// gets 1. A perspective view's are near / depth. `options` must have one sample.
bool depth_map_draw(const DrawSources *sources, const View *view, const DrawOptions *options,
                    float *depths, Error *error);

// Gives each texel of a square map the nearest of its own depth and those to its right and below.
void depth_map_dilate(float *depths, size_t size);

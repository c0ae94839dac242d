// Shadow maps: the depth of the nearest surface at each texel of a view.
#pragma once

#include "raster/draw_list.h"

// Fills width × height `depths`, top row first, with 1 at the near plane and 0 where nothing is.
// An orthographic view's fall evenly to 0 at its far plane, and what lies before its near plane
// gets 1. A perspective view's are near / depth. `full_detail` is that of DrawOptions.
bool depth_map_draw(const DrawSources *sources, const View *view, bool full_detail, float *depths,
                    Error *error);

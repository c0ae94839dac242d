// Joins the pieces that textured cloud leaves of the sky.
#pragma once

#include "photo/sky_regions.h"

// Larger regions, in `arena`, grown from smooth ones whose `kind` is set. Those that hold sky are
// CELL_SKY. The two cuts share their `cells`, which are left as they are.
SkyRegions sky_clouds_merge(const SkyRegions *smooth, Arena *arena);

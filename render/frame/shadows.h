// Where the sun's shadow maps lie. The first holds the whole world and never moves; finer ones
// follow the camera in coarse steps. So most frames draw none, and shadows do not crawl.
#pragma once

#include "frame/lighting.h"

typedef struct Shadows {
    size_t count;
    View levels[SHADOW_LEVELS];
    Hash keys[SHADOW_LEVELS]; // of what each map holds
} Shadows;

// Also fills in the shadow part of the lighting, which must have a sun. `in_fog` is for shafts.
Shadows shadows_plan(const World *world, const View *view, const Quality *quality, bool in_fog,
                     Lighting *lighting);

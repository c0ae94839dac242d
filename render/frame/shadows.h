// Where the shadow maps lie. A sun's first holds the whole world and never moves; finer ones follow
// the camera in coarse steps. A lamp's never move. So most frames draw none, and shadows do not
// crawl.
#pragma once

#include "frame/lighting.h"

enum { MOST_SHADOW_MAPS = 6 * LIGHT_SLOTS };

typedef struct ShadowMap {
    View view;
    Hash key; // of what it holds
} ShadowMap;

// The layers of one texture, so all of one size.
typedef LIST_OF(ShadowMap) ShadowMaps;

typedef struct Shadows {
    ShadowMaps of_suns, of_lamps;            // empty if nothing needs them
    bool first_sun_casts, further_suns_cast; // on surfaces
} Shadows;

typedef struct ShadowInputs {
    const World *world;
    const View *view;
    const Quality *quality;
    bool shafts;     // the first sun needs maps even if it casts no shadows
    bool in_fog;     // the suns' shadows are seen in the air
    bool wide_spots; // their light reaches beyond their cones
} ShadowInputs;

// Also fills in the shadow parts of the lighting. The maps live in `arena`.
Shadows shadows_plan(const ShadowInputs *inputs, Lighting *lighting, Arena *arena);

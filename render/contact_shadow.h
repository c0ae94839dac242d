// A soft shadow on an unseen floor under the objects, as product viewers draw it.
#pragma once

#include "raster/draw_list.h"

// Adds it to the world as a black, blended sheet that shows only in colours. It lives in `arena`.
// `sources` are of that world, whose bounds stay as they are.
bool contact_shadow_add(World *world, const ContactShadow *shadow, const DrawSources *sources,
                        Arena *arena, Error *error);

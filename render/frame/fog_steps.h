// How finely the shaders step through fog that has no closed form.
#pragma once

#include "frame/fog.h"
#include "frame/fog_layer.h"

// For layers of several colours, and for lamps.
void fog_plan_mixing(FogPlan *plan, const PackedLayer *packed, size_t count,
                     const Quality *quality);

// For 3D noise and shafts.
void fog_plan_march(FogPlan *plan, const PackedLayer *packed, size_t count, const Quality *quality,
                    const World *world, const View *view);

// llvmpipe silently ends all loops after 65,535 turns in one pixel, so more than that is refused.
bool fog_check_steps(FogPlan *plan, const PackedLayer *packed, size_t count, size_t lamps,
                     Error *error);

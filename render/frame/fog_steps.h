// How finely the shaders step through fog that has no closed form.
#pragma once

#include "frame/fog.h"

// For layers of several colours, and for lamps.
void fog_plan_mixing(FogPlan *plan, const PackedLayers *packed, const Quality *quality);

// For fog that is marched.
void fog_plan_froxels(FogPlan *plan, const PackedLayers *packed, const FogInputs *inputs,
                      Arena *arena);

// llvmpipe silently ends all loops after 65,535 turns in one invocation. This sets the shaders' own
// limits below that, and fails if they would leave too few steps for a right picture.
bool fog_limit_steps(FogPlan *plan, Error *error);

// The view whose pixels are the rays of the froxel grid.
View fog_froxel_view(const FroxelData *froxels, const View *view);

// Clears those of the plan's `resolved_slices` that lie behind all that the rays around them meet,
// given a depth map of that view. A pixel that sees through a gap between the rays marches on by
// itself.
void fog_drop_hidden_slices(const FroxelData *froxels, const View *grid, const float *depths,
                            uint32_t *slices);

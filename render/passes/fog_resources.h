// What the fog's shaders read, and the features that they are compiled for.
#pragma once

#include "frame/fog.h"
#include "gl/device.h"

// Kept between frames. It starts zeroed.
typedef struct FogResources {
    Target volumes, volume_tiles, marched_depths, marched_colors;
} FogResources;

// For every program that includes lib/fog.glsl or a part of it.
void fog_add_defines(Defines *defines, const FogPlan *plan);

// Uploads and binds the plan's numbers. Call it before any pass of the frame.
void fog_bind(FogResources *resources, const Device *device, const FogPlan *plan);

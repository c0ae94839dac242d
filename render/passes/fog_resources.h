// What the fog's shaders read, and the features that they are compiled for.
#pragma once

#include "frame/fog.h"
#include "frame/shadows.h"
#include "gl/device.h"
#include "passes/fog_grids.h"

// Kept between frames. It starts zeroed, and lives as long as the GL context.
typedef struct FogResources {
    GLuint volumes, light_volumes; // uniform buffers
    Target volume_tiles, froxels, smooth_slices, smooth_cells, deep_shadows, lattice, diffusion,
        radiances, faces;
    FogGrids grids;
} FogResources;

// For every program that includes lib/fog.glsl or a part of it.
void fog_add_defines(Defines *defines, const FogPlan *plan);

// For those of them that march.
void fog_add_shadow_defines(Defines *defines, const FogPlan *plan, const Shadows *shadows);

// The number of planes that the froxel grid of a marched plan has.
int fog_froxel_planes(const FogPlan *plan);

// Uploads and binds the plan's numbers. Call it before any pass of the frame.
void fog_bind(FogResources *resources, const Device *device, const FogPlan *plan);

// Gives back all of their memory. Call it between renders.
void fog_release(FogResources *resources);

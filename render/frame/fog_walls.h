// Where surfaces stop the diffuse light in the fog's lattice.
#pragma once

#include "frame/draws.h"
#include "frame/fog_uniforms.h"

enum { LATTICE_CELLS = LATTICE_SIZE * LATTICE_SIZE * LATTICE_SIZE };

// The plane DIFFUSION_WALLS, in `arena`, for the surfaces of `world` that cast shadows. `eye` is
// what the lattice is relative to, and `resources` is as for draws_plan.
const vec4 *fog_walls_find(const LatticeData *lattice, Vec3 eye, const World *world,
                           Cache *resources, Arena *arena);

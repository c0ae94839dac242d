// Whether a simplified mesh still looks like its original. The simplifier measures only distances
// from planes, so it will shorten a blade of grass to nothing, or slide a texture across a wall.
#pragma once

#include "model/model.h"

// `error` is how far the surface was allowed to move, in the meshes' units.
bool meshes_look_alike(const Mesh *original, const Mesh *simpler, double error);

// Terrain as a square grid of vertices, row by row along +Z.
#pragma once

#include "base/limits.h"
#include "model/model.h"
#include "scene/object.h"

// `height_map` is NULL for noise.
Hash terrain_key(const Terrain *terrain, const File *height_map);
const Mesh *terrain_build(const Terrain *terrain, const File *height_map, const Limits *limits,
                          Arena *arena, Warnings *warnings, Error *error);

// The height of a terrain's mesh over a point of its unit square; NAN outside it.
double terrain_height(const Mesh *terrain, double x, double z);

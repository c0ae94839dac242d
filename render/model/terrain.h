// Terrain as a square grid of vertices, row by row along +Z.
#pragma once

#include "base/limits.h"
#include "model/model.h"
#include "scene/object.h"

// `height_map` is NULL for noise.
Hash terrain_identity(const Terrain *terrain, const File *height_map);
const Mesh *terrain_build(const Terrain *terrain, const File *height_map, const Limits *limits,
                          Arena *arena, Warnings *warnings, Error *error);

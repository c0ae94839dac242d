// Meshes written out in the scene.
#pragma once

#include "model/model.h"
#include "scene/object.h"

Hash inline_mesh_key(const InlineMesh *source);
const Mesh *inline_mesh_build(const InlineMesh *source, Arena *arena, Error *error);

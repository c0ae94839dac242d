// Boxes and planes as triangles.
#pragma once

#include "world/mesh_builder.h"
#include "world/shapes.h"

// Floats cannot place a triangle that is a million times larger than its distance from the camera,
// so an endless floor is cut into cells that grow away from the camera. Sets `focus` and `grain`.
void flat_shape_focus(Tessellation *tessellation, const Transform *transform, Vec3 eye);

void flat_shape_build(MeshBuilder *builder, const Tessellation *tessellation);

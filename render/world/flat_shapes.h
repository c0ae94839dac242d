// Boxes and planes as triangles.
#pragma once

#include "world/mesh_builder.h"
#include "world/shapes.h"

void flat_shape_build(MeshBuilder *builder, Shape shape);

// Spheres, cylinders, cones and tori as triangles: each is an outline turned about Y.
#pragma once

#include "plan/mesh_builder.h"
#include "plan/shapes.h"

// Sets the fewest segments, from a short ladder, that stay within `tolerance` metres of the shape.
void round_shape_divide(ShapeCut *cut, const Transform *transform, double tolerance);

void round_shape_build(MeshBuilder *builder, const ShapeCut *cut);

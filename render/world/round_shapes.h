// Spheres, cylinders, cones and tori as triangles: each is an outline turned about Y.
#pragma once

#include "world/mesh_builder.h"
#include "world/shapes.h"

// Sets the fewest segments, from a short ladder, that stay within the tolerance, or else the
// grading.
void round_shape_divide(Tessellation *tessellation, const Transform *transform,
                        const Tolerance *tolerance);

void round_shape_build(MeshBuilder *builder, const Tessellation *tessellation);

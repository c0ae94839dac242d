// The built-in shapes as triangles.
#pragma once

#include "world/material.h"

// All that a shape's mesh depends on. It has no padding, so it can be hashed.
typedef struct Tessellation {
    Vec3 focus, grain; // see flat_shapes.h
    double tube;
    Shape shape;
    int segments; // around its axis
    int textured; // seams and poles then need vertices of their own
    int tube_segments;
} Tessellation;

static inline bool shape_is_flat(Shape shape) {
    return shape == SHAPE_BOX || shape == SHAPE_PLANE;
}

Bounds shape_bounds(Shape shape, const Transform *transform);

// The coarsest cut that keeps a placed shape within `tolerance` metres of its true surface.
Tessellation shape_tessellation(const DrawMaterial *material, const Transform *transform, Vec3 eye,
                                double tolerance);

// Its positions are from the cut's focus: the shape's own origin is the middle of its bounds.
Mesh shape_mesh(const Tessellation *tessellation, Arena *arena);

// `point` is in the shape's own space. One just outside counts too, as it may be inside the mesh.
bool shape_contains(Shape shape, double tube, Vec3 point);

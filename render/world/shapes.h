// The built-in shapes as triangles.
#pragma once

#include "base/cache.h"
#include "world/material.h"

// How far a mesh may stray from a shape's true surface.
typedef struct Tolerance {
    double metres;    // anywhere
    double per_metre; // of the distance from `eye`
    Vec3 eye;
    double nearest; // no part of the shape that matters is nearer to it
} Tolerance;

// All that a shape's mesh depends on. It has no padding, so it can be hashed.
typedef struct Tessellation {
    // A shape that is vast beside its distance, such as a planet, is graded: its triangles grow
    // away from `focus`, a point in its own space. Otherwise these are zero.
    Vec3 focus;
    double least_step, sag; // in radians; and per radian from the focus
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

// The coarsest tessellation that keeps a placed shape within the tolerance.
Tessellation shape_tessellation(const DrawMaterial *material, const Transform *transform,
                                const Tolerance *tolerance);

// Its positions are from the focus, where floats are finest. `cache` is an arena cache, and the
// mesh stays valid until it is trimmed.
const Mesh *shape_mesh(Cache *cache, const Tessellation *tessellation);

// `point` is in the shape's own space. One just outside counts too, as it may be inside the mesh.
bool shape_contains(Shape shape, double tube, Vec3 point);

// Where seeded scattering puts its copies.
#pragma once

#include "model/model.h"
#include "scene/object.h"

// A terrain that copies can stand on.
typedef struct Ground {
    const char *name;
    const Mesh *mesh;
    Transform to_world;
} Ground;

typedef struct Copy {
    Transform transform;
    double tint;
} Copy;

// Fills `scatter->count` copies, in the space that `parent` maps to the world. `ground` may be
// NULL.
bool scatter_copies(const Scatter *scatter, const Ground *ground, const Transform *parent,
                    Copy *copies, Error *error);

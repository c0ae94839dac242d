// The triangles of a 3MF object as primitives.
#pragma once

#include "model/3mf/part.h"

typedef struct Corner {
    uint32_t vertex;
    const Finish *finish; // NULL: plain
} Corner;

typedef struct Triangles {
    LIST_OF(float) positions;
    LIST_OF(Corner) corners; // checked against the positions
} Triangles;

// Gives the object one primitive for each texture, and one for all else. Reorders the triangles.
bool triangles_finish(Import *import, Triangles *triangles, Resource *object);

// Meshes made from some of another's triangles.
#pragma once

#include "model/model.h"

// Holds only the vertices that `indices` use, and has no identity yet. `indices` is overwritten.
Mesh submesh_create(const Mesh *whole, uint32_t *indices, size_t count, Arena *arena);

typedef struct Chunks {
    const Mesh *items;
    size_t count;
} Chunks;

// Cuts a mesh into compact chunks of at most `most_triangles`.
Chunks submesh_split(const Mesh *whole, size_t most_triangles, Arena *arena);

// Turns an importer's raw arrays into a checked Mesh that is quick to draw.
#pragma once

#include "model/model.h"

typedef enum Attribute {
    ATTRIBUTE_POSITION,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_UV, // the first set
    ATTRIBUTE_COUNT = ATTRIBUTE_UV + MESH_UV_SETS
} Attribute;

// Where an array of `width` floats for each vertex is kept.
typedef struct Stream {
    const float **values;
    size_t width;
} Stream;

Stream mesh_stream(Mesh *mesh, Attribute attribute);

// Replaces the array with a copy of its elements at `places`.
void stream_gather(Stream stream, const uint32_t *places, size_t count, Arena *arena);

typedef struct MeshDraft {
    Mesh mesh;               // unchecked, and not empty; without indices, vertices count in order
    LIST_OF(Stream) carried; // more arrays that must follow the vertices, such as skin weights
    bool keep_order;         // of the triangles, which shows when they are blended
} MeshDraft;

// Drops unused vertices, welds equal ones, orders triangles for the vertex cache and mends broken
// normals. The result, and the carried arrays, are copies in `arena`.
const Mesh *mesh_finish(MeshDraft *draft, Arena *arena, Error *error);

// Sets the bounds and the key. Fails if a position is not finite.
bool mesh_seal(Mesh *mesh, Error *error);

// Gives each normal unit length. One with no direction takes that of the triangles around it.
void mesh_mend_normals(const Mesh *mesh, float *normals);

static inline size_t topology_corners(Topology topology) {
    return 3 - (size_t)topology;
}

static inline size_t mesh_element_count(const Mesh *mesh) {
    return mesh->index_count / topology_corners(mesh->topology);
}

// A mesh laid out for the rasteriser: neighbouring triangles in clusters that fill a vector, and
// neighbouring clusters in chunks. Boxes round both let a tile pass over what it cannot show.
#pragma once

#include "model/model.h"

enum { CLUSTER_SIZE = 16, CHUNK_CLUSTERS = 16 };

// Sixteen boxes, in the mesh's space.
typedef struct Boxes {
    float center[3][CHUNK_CLUSTERS], half_size[3][CHUNK_CLUSTERS];
} Boxes;

// A line or a point repeats its last corner, and a mesh's last cluster its last triangle.
typedef struct Cluster {
    float positions[3][3][CLUSTER_SIZE]; // by corner, then by axis
    uint32_t vertices[3][CLUSTER_SIZE];
    // Triangles with the same number belong to one smooth surface, so a pixel that they share need
    // be shaded only once.
    uint32_t surfaces[CLUSTER_SIZE];
} Cluster;

// It keeps nothing of the mesh that it was made from.
typedef struct ClusteredMesh {
    size_t element_count, cluster_count, chunk_count; // an element is a triangle, line or point
    const Cluster *clusters;
    const Boxes *cluster_boxes; // one for each chunk
    const Boxes *chunk_boxes;   // one for every sixteen chunks
    bool has_vertex_alpha;      // below 1
} ClusteredMesh;

// The result lives in `arena`. Thread-safe.
ClusteredMesh clusters_build(const Mesh *mesh, Arena *arena);

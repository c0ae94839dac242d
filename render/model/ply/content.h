// What we use of a PLY file: its vertices, polygons and edges.
#pragma once

#include "model/ply/table.h"

typedef LIST_OF(uint32_t) PlyIndices;
typedef LIST_OF(float) PlyFloats;

// All in the import's scratch arena. Colours are sRGB RGBA, and indices are not yet checked.
typedef struct PlyContent {
    Vec3 origin; // of the positions
    size_t vertex_count;
    float *positions, *normals, *colors, *uvs; // all but the first may be NULL
    PlyIndices sizes, corners;                 // of each polygon, and their vertices in turn
    PlyFloats face_colors;                     // for each polygon; may be empty
    PlyIndices face_textures;                  // likewise
    PlyFloats corner_uvs;                      // for each corner; may be empty
    PlyIndices edges;                          // pairs of vertices
} PlyContent;

bool ply_read_content(PlyTable *table, PlyContent *content);

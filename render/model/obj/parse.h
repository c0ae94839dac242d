// The statements of an OBJ file, checked. assimp skips indented lines and numbers like ".5", takes
// a line that was cut short, and needs over a gigabyte for two million triangles.
#pragma once

#include "model/import.h"

typedef enum ObjKind { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_KIND_COUNT } ObjKind;

// Indices count from 1, as in the file; 0 means that the corner has no such thing.
typedef struct ObjCorner {
    uint32_t indices[OBJ_KIND_COUNT];
} ObjCorner;

// Elements that are drawn alike.
typedef struct ObjBatch {
    Bytes material; // empty: none
    bool smooth;
    Topology topology;
    LIST_OF(ObjCorner) corners;
    LIST_OF(uint16_t) polygon_sizes; // of faces
} ObjBatch;

typedef LIST_OF(float) ObjValues;

typedef struct ObjContent {
    Vec3 origin;                      // of the positions
    ObjValues values[OBJ_KIND_COUNT]; // xyz, uv with v down, and xyz; each starts with a zero entry
    ObjValues colors;                 // sRGB RGBA for each position; may be empty
    LIST_OF(Bytes) libraries;         // what follows each `mtllib`
    LIST_OF(ObjBatch) batches;
} ObjContent;

// The content lives in the import's scratch arena.
bool obj_parse(Import *import, Bytes file, ObjContent *content);

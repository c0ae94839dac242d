// What assimp does not pass on from an FBX file: which materials each model has, which models are
// hidden or levels of detail, and what is there that cannot be drawn.
#pragma once

#include "model/import.h"

enum { FBX_FIRST_RECORD = 27 }; // of the binary form

typedef struct FbxLink {
    const struct FbxObject *object;
} FbxLink;

typedef struct FbxObject {
    int64_t id;
    const char *name;
    size_t index; // of a material, among the outline's
    bool is_model, is_material, is_geometry, is_lod_group, is_hidden;
    bool is_used;                         // of a geometry
    LIST_OF(FbxLink) children, materials; // in the order of their connections, as assimp has them
} FbxObject;

typedef struct FbxOutline {
    FbxObject root;
    LIST_OF(FbxLink) materials;
    size_t offset_width;                 // in the binary form's records; 0 for text
    size_t objects_end, connections_end; // where one more child would go; 0 if there is none
    bool has_instances, has_blend_shapes, has_subdivision, has_nurbs;
} FbxOutline;

// Binary or ASCII. It lives in `arena`, and stops short at damage. Its links may form circles.
const FbxOutline *fbx_outline_read(Bytes file, Arena *arena);

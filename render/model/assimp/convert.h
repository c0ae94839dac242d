// assimp's meshes as primitives.
#pragma once

#include <assimp/scene.h>

#include "model/import.h"

typedef struct Conversion {
    const Surface *surface;
    bool colors; // use the vertex colours, if there are any
} Conversion;

// Gives the node one primitive for each kind of face in the mesh. Joints are the mesh's bones.
bool assimp_attach_mesh(Import *import, const struct aiMesh *mesh, Conversion conversion,
                        Node *node);

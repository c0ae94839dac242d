// Meshes: their primitives, with attributes, skin weights and morph targets.
#pragma once

#include "model/gltf/document.h"

// Gives the node the mesh's primitives, which are read once however many nodes use them.
bool gltf_attach_mesh(Gltf *gltf, const json_t *mesh, Node *node);

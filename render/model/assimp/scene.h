// Fills the rig from assimp's scene: its nodes, meshes, skins and animations.
#pragma once

#include <assimp/scene.h>

#include "model/import.h"

// What a format's reader knows better than assimp. Each function may be NULL.
typedef struct AssimpScene {
    const struct aiScene *scene;
    Transform root;     // to metres with Y up, in place of the root node's own transform
    bool linear_colors; // of materials; they are usually sRGB
    void *context;
    bool (*is_hidden)(void *context, const struct aiNode *node); // with all below it
    unsigned (*material_of)(void *context, const struct aiNode *node, unsigned mesh);
    Transform (*bone_correction)(const struct aiNode *node); // follows each offset matrix
} AssimpScene;

Transform assimp_transform(const struct aiMatrix4x4 *matrix);

bool assimp_read_scene(Import *import, const AssimpScene *source);

#include "model/assimp/collada.h"

#include "model/assimp/load.h"
#include "model/assimp/scene.h"
#include "model/phong.h"

bool collada_read(Import *import, Bytes file) {
    const struct aiScene *scene = assimp_load(import, file, "Collada", "model.dae");
    return scene &&
           assimp_read_scene(
               import, &(AssimpScene){scene, assimp_transform(&scene->mRootNode->mTransformation),
                                      .linear_colors = phong_is_from_blender(file)});
}

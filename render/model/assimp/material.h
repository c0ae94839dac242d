// The materials of an FBX or Collada file, with textures that are embedded or beside it.
#pragma once

#include <assimp/scene.h>

#include "model/phong.h"

PhongMaterial assimp_material(Import *import, const struct aiScene *scene,
                              const struct aiMaterial *source);

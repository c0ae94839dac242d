// The materials of an FBX file, with textures that are embedded or beside it.
#pragma once

#include <assimp/scene.h>

#include "model/classic.h"

ClassicMaterial fbx_material(Import *import, const struct aiScene *scene,
                             const struct aiMaterial *source);

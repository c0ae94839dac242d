// The one way into assimp, which is shown a single file in memory and can open nothing else.
#pragma once

#include <assimp/scene.h>

#include "model/import.h"

// An FBX file, triangulated, and freed with the import's scratch arena.
const struct aiScene *assimp_load(Import *import, Bytes file);

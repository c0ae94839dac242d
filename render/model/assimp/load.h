// The one way into assimp, which is shown a single file in memory and can open nothing else.
#pragma once

#include <assimp/scene.h>

#include "model/import.h"

// Triangulated, and freed with the import's scratch arena. `format` is "STL" or "FBX".
const struct aiScene *assimp_load(Import *import, Bytes file, const char *format);

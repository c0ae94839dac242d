// The one way into assimp, which is shown a single file in memory and can open nothing else.
#pragma once

#include <assimp/scene.h>

#include "model/import.h"

// Triangulated, and freed with the import's scratch arena. `format` is for messages, and `name` has
// the extension that chooses assimp's importer.
const struct aiScene *assimp_load(Import *import, Bytes file, const char *format, const char *name);

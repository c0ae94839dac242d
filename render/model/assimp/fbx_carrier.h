// assimp converts only the materials of a geometry's first model, and its option to convert all of
// them fails on every file. So the file is given one more model, with a triangle for each material.
#pragma once

#include "model/assimp/fbx_outline.h"

// A copy of the file in `arena`. Its last model under the root is the carrier, whose meshes follow
// the outline's materials. Gives `file` itself if no geometry is shared.
Bytes fbx_add_carrier(Bytes file, const FbxOutline *outline, Arena *arena);

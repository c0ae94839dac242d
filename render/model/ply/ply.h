// PLY, as text or binary: meshes, edges and point clouds.
#pragma once

#include "model/import.h"

bool ply_read(Import *import, Bytes file);

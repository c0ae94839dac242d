// glTF 2.0, as JSON or as GLB.
#pragma once

#include "model/import.h"

bool gltf_read(Import *import, Bytes file);

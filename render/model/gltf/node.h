// The tree of nodes, with what hangs on it. The rig's nodes get the indices that they have here.
#pragma once

#include "model/gltf/document.h"

bool gltf_read_nodes(Gltf *gltf);

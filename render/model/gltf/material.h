// Materials, with their textures and samplers.
#pragma once

#include "model/gltf/document.h"

// In the rig's arena. A NULL `material` gives glTF's default.
const Surface *gltf_surface(Gltf *gltf, const json_t *material);

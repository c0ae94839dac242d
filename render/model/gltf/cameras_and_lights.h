// The camera and the light of a node, in the rig's arena and not yet placed. NULL if it has none.
#pragma once

#include "model/gltf/document.h"

const ModelCamera *gltf_camera(Gltf *gltf, const json_t *node);
const Light *gltf_light(Gltf *gltf, const json_t *node);

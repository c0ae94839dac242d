// A material's use of a texture, with its image, sampler and transform.
#pragma once

#include "model/gltf/document.h"

// From the texture info under `key`. Empty if there is none.
TextureUse gltf_texture(Gltf *gltf, const json_t *holder, const char *key);

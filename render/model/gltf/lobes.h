// The material extensions that add to glTF's BRDF.
#pragma once

#include "model/gltf/document.h"

// Gives the surface its lobes, with their textures, if any differs from a plain material.
void gltf_read_lobes(Gltf *gltf, const json_t *material, Surface *surface);

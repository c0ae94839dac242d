// KHR_materials_variants. Only the chosen variant's materials and textures are read.
#pragma once

#include "model/gltf/document.h"

// Finds the import's variant by name, in any letter case, or else by index in digits.
bool gltf_choose_variant(Gltf *gltf);

// NULL for the default material.
const json_t *gltf_material_of(Gltf *gltf, const json_t *primitive);

// Accessors as plain arrays, whatever their component type, stride and sparseness. The arrays last
// until the import is over. Each function gives NULL after a fault.
#pragma once

#include "model/gltf/document.h"

typedef struct ElementShape {
    size_t width;  // floats in each element of the result
    bool may_lack; // the accessor may leave out the last of them,
    float filler;  // which is then this
} ElementShape;

size_t gltf_count(Gltf *gltf, const json_t *accessor);

const float *gltf_floats(Gltf *gltf, const json_t *accessor, ElementShape shape);
const uint32_t *gltf_indices(Gltf *gltf, const json_t *accessor);

// Buffers and views of them, opened and decompressed when first needed.
#pragma once

#include "model/gltf/document.h"

// The bytes last until the import is over. False if `view` is NULL after a fault.
bool gltf_view(Gltf *gltf, const json_t *view, Bytes *bytes);

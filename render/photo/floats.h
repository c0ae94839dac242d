// Photos that come as arrays of floats, as training pipelines hold them: sRGB from 0 to 1.
#pragma once

#include "assets/file.h"
#include "image/image.h"

// Turns `image`, the floats decoded from `file`, into 16-bit samples in `arena`. It fails if they
// cannot be such a photo. Thread-safe.
bool photo_quantise_floats(const File *file, bool integers, Arena *arena, Image *image,
                           Error *error);

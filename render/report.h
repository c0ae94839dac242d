// What a render was made of, as JSON: the camera, the fog, and where the named objects are.
#pragma once

#include "frame/frame.h"
#include "image/image.h"

// `ids` and `transmittance` are those channels; they are read only if the world has names.
Bytes report_write(const FrameInputs *inputs, const Image *ids, const Image *transmittance,
                   const Warnings *warnings, Arena *arena);

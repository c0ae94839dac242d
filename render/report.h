// What a render was made of, as JSON: the camera, the fog, and where the named objects are.
#pragma once

#include "frame/frame.h"
#include "image/image.h"
#include "photo/fit.h"

// `numbers` and `transmittance` are as labels_describe takes them. `fit` may be NULL.
Bytes report_write(const FrameInputs *inputs, const Image *numbers, const Image *transmittance,
                   const FogFit *fit, const Warnings *warnings, Arena *arena);

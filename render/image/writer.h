// The encoders. Each writes the first `channels` channels of an image, into `arena`.
#pragma once

#include "image/image.h"
#include "scene/output.h"

// U8 or U16; only 8-bit RGBA may lose a channel. With a `scale` the pixels are data, and it is
// stated; with 0 they are marked as sRGB.
Bytes write_png(const Image *image, int channels, Compression compression, double scale,
                Arena *arena);

// Both take 8-bit RGBA.
Bytes write_jpeg(const Image *image, const Output *output, Arena *arena);
bool write_webp(const Image *image, int channels, const Output *output, Arena *arena, Bytes *file,
                Error *error);

// As samples of `type`. White is 1 as a float, and the greatest value as an integer.
Bytes write_npy(const Image *image, int channels, SampleType type, Arena *arena);

// Of F32, with 1, 3 or 4 channels, named Y or R, G, B and A.
bool write_exr(const Image *image, int channels, Compression compression, Arena *arena,
               Bytes *bytes, Error *error);

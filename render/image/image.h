// Pixels in memory, and reading them from files.
#pragma once

#include <stddef.h>

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

typedef enum SampleType { SAMPLE_U8, SAMPLE_U16, SAMPLE_F32 } SampleType;

// Top row first, with no padding, in the machine's byte order. Alpha is straight.
typedef struct Image {
    int width, height;
    int channels; // grey, grey and alpha, RGB, or RGBA
    SampleType type;
    void *pixels;
} Image;

typedef struct ImageLimits {
    size_t side, pixels;
} ImageLimits;

// PNG, JPEG, WebP, Radiance HDR, EXR, PFM or NPY, known by content. Values are as stored: no gamma
// or EXIF rotation is applied. Thread-safe.
bool image_decode(Bytes file, ImageLimits limits, Arena *arena, Image *image, Error *error);

// The same pixels as 8-bit RGBA. May return `image` itself.
Image image_to_rgba8(const Image *image, Arena *arena);

// Linear float RGB: integer samples are taken as sRGB, floats as linear.
Image image_to_linear_rgb(const Image *image, Arena *arena);

// The next mipmap level of an 8-bit RGBA image: half the size, rounded down, and at least 1.
// With `srgb`, colours are averaged as light.
Image image_halve(const Image *image, bool srgb, Arena *arena);

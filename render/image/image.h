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

// What a file says about its pixels.
typedef struct ImageTags {
    int orientation; // EXIF's 1 to 8, where 1 is upright
    bool integers;   // stored as whole numbers, even if too wide for anything but SAMPLE_F32
    bool bottom_up;  // its format stores the bottom row first, and the decoder has turned it
    double focal;    // EXIF's focal length, in diagonals of the picture; 0: unknown
    Bytes profile;   // its ICC profile, in the pixels' arena; may be empty
} ImageTags;

static inline size_t sample_size(SampleType type) {
    return (size_t)1 << type;
}

static inline size_t image_area(const Image *image) {
    return (size_t)image->width * (size_t)image->height;
}

static inline size_t image_row_bytes(const Image *image) {
    return (size_t)image->width * (size_t)image->channels * sample_size(image->type);
}

static inline void *image_row(const Image *image, size_t y) {
    return (uint8_t *)image->pixels + y * image_row_bytes(image);
}

// The stored value of a sample, counted from the first.
static inline float image_sample(const Image *image, size_t index) {
    if (image->type == SAMPLE_F32) {
        return ((const float *)image->pixels)[index];
    }
    return image->type == SAMPLE_U8 ? (float)((const uint8_t *)image->pixels)[index]
                                    : (float)((const uint16_t *)image->pixels)[index];
}

// The stored value that stands for white.
static inline float sample_white(SampleType type) {
    if (type == SAMPLE_F32) {
        return 1;
    }
    return type == SAMPLE_U8 ? UINT8_MAX : UINT16_MAX;
}

// The pixels are not cleared. Their memory is a multiple of 16 bytes, for shaders to read so.
Image image_create(int width, int height, int channels, SampleType type, Arena *arena);
Image image_copy(const Image *image, Arena *arena);

// PNG, JPEG, WebP, Radiance HDR, EXR, TIFF, PFM, PGM, PPM, NPY, NPZ, BMP, GIF or TGA, known by
// content. Values are as stored: no gamma or EXIF rotation is applied. Thread-safe.
bool image_decode(Bytes file, ImageLimits limits, Arena *arena, Image *image, Error *error);

// The same, but the pixels of an NPY file may stay where they are in `file`, and are read-only.
bool image_decode_tagged(Bytes file, ImageLimits limits, Arena *arena, Image *image,
                         ImageTags *tags, Error *error);

// An image is made upright by transposing it, and then flipping it, as its orientation says.
static inline bool orientation_transposes(int orientation) {
    return orientation >= 5;
}

static inline bool orientation_flips_x(int orientation) {
    return orientation % 4 >= 2;
}

static inline bool orientation_flips_y(int orientation) {
    return orientation % 4 == 3 || orientation % 4 == 0;
}

// The image as a viewer shows it, given its EXIF orientation. May return `image` itself.
Image image_upright(const Image *image, int orientation, Arena *arena);

// The same pixels as RGBA of `type`, U8 or U16. Floats are taken as linear and become sRGB.
// May return `image` itself.
Image image_to_rgba(const Image *image, SampleType type, Arena *arena);

// Whether every pixel of an RGBA image has full alpha.
bool image_is_opaque(const Image *image);

// The same pixels as 8-bit RGBA. May return `image` itself.
Image image_to_rgba8(const Image *image, Arena *arena);

// Linear float RGB: integer samples are taken as sRGB, floats as linear.
Image image_to_linear_rgb(const Image *image, Arena *arena);

// The next mipmap level of an 8-bit RGBA image: half the size, rounded down, and at least 1.
// With `srgb`, colours are averaged as light.
Image image_halve(const Image *image, bool srgb, Arena *arena);

// Materials' textures, decoded and with their mipmaps, kept between renders.
#pragma once

#include "assets/file.h"
#include "base/cache.h"
#include "base/limits.h"

enum { TEXTURE_LEVELS = 16 };

enum { ROOT_BITS = 10, WHITE_ROOT = (1 << ROOT_BITS) - 1 };

typedef enum TexelEncoding {
    TEXELS_LINEAR, // bytes of red, green, blue and alpha
    TEXELS_SRGB,   // likewise
    // An opaque sRGB image has room for the square roots of its light, which are within an eighth
    // of a level of it and are quicker to decode.
    TEXELS_ROOTS
} TexelEncoding;

// Each level is half as large as the one before, rounded down, and at least one texel.
typedef struct Texture {
    const uint32_t *texels; // with red in the low bits, top row first
    uint32_t level_starts[TEXTURE_LEVELS];
    int width, height, level_count;
    TexelEncoding encoding;
    bool translucent; // some texel's alpha is below 1
} Texture;

typedef struct TextureRequest {
    const File *image;
    bool is_srgb;
    const Texture **result;
} TextureRequest;

// Sets each request's result, decoding those that are missing side by side. `cache` is an arena
// cache, and a texture stays valid until it is trimmed.
bool textures_load(Cache *cache, const TextureRequest *requests, size_t count, const Limits *limits,
                   Error *error);

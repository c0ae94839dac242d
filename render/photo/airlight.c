// Haze lifts even the darkest channel of a patch, so the patches where that is brightest show the
// haze itself (He, Sun and Tang, 2009).
#include "photo/photo.h"

#include "image/simd.h"

enum { PATCH_RADIUS = 7, PIXELS_PER_CANDIDATE = 1000, LEVELS = 256 };

static ALWAYS_INLINE void keep_least(uint8_t *restrict least, const uint8_t *restrict other,
                                     size_t count) {
    for (size_t i = 0; i < count; i++) {
        least[i] = other[i] < least[i] ? other[i] : least[i];
    }
}

// The least of red, green and blue over the patch around each pixel.
VECTORISED static const uint8_t *dark_channel(const Image *rgba, Arena *arena) {
    size_t width = (size_t)rgba->width;
    size_t height = (size_t)rgba->height;
    uint8_t *across = memset(arena_alloc_raw(arena, width, height), UINT8_MAX, width * height);
    uint8_t *dark = memset(arena_alloc_raw(arena, width, height), UINT8_MAX, width * height);
    size_t padded = width + 2 * PATCH_RADIUS;
    uint8_t *row = memset(arena_alloc_raw(arena, padded, 1), UINT8_MAX, padded);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *pixel = image_row(rgba, y);
        for (size_t x = 0; x < width; x++, pixel += 4) {
            uint8_t least = pixel[0] < pixel[1] ? pixel[0] : pixel[1];
            row[PATCH_RADIUS + x] = least < pixel[2] ? least : pixel[2];
        }
        for (size_t shift = 0; shift <= 2 * PATCH_RADIUS; shift++) {
            keep_least(across + y * width, row + shift, width);
        }
        size_t first = y > PATCH_RADIUS ? y - PATCH_RADIUS : 0;
        for (size_t near = first; near <= y + PATCH_RADIUS && near < height; near++) {
            keep_least(dark + near * width, across + y * width, width);
        }
    }
    return dark;
}

// The level that the `rank`th value from the top has, counting from 1.
static int level_from_top(const size_t *histogram, size_t rank) {
    int level = LEVELS - 1;
    for (size_t seen = histogram[level]; seen < rank && level > 0;) {
        seen += histogram[--level];
    }
    return level;
}

Color photo_airlight(const Photo *photo) {
    Arena scratch = {0};
    Image rgba = image_to_rgba8(&photo->color, &scratch);
    const uint8_t *dark = dark_channel(&rgba, &scratch);
    size_t area = image_area(&rgba);
    size_t darkness[LEVELS] = {0};
    for (size_t i = 0; i < area; i++) {
        darkness[dark[i]]++;
    }
    int threshold = level_from_top(darkness, area / PIXELS_PER_CANDIDATE + 1);

    size_t candidates = 0;
    size_t greys[LEVELS] = {0};
    uint8_t examples[LEVELS][3] = {0};
    for (size_t i = 0; i < area; i++) {
        if (dark[i] >= threshold) {
            const uint8_t *pixel = (const uint8_t *)rgba.pixels + 4 * i;
            int grey = (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2] + 500) / 1000;
            candidates++;
            greys[grey]++;
            memcpy(examples[grey], pixel, 3);
        }
    }
    const uint8_t *median = examples[level_from_top(greys, candidates / 2 + 1)];
    Color airlight = {srgb_to_linear(median[0] / 255.0), srgb_to_linear(median[1] / 255.0),
                      srgb_to_linear(median[2] / 255.0)};
    arena_free(&scratch);
    return airlight;
}

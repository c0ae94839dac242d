#include "frame/panorama.h"

#include <stb_image_resize.h>

#include "base/memory.h"

Image panorama_resize(const Image *panorama, int height, Arena *arena) {
    if (panorama->height == height && panorama->width == 2 * height) {
        return *panorama;
    }
    Image resized = image_create(2 * height, height, 3, SAMPLE_F32, arena);
    int done = stbir_resize(panorama->pixels, panorama->width, panorama->height, 0, resized.pixels,
                            resized.width, height, 0, STBIR_TYPE_FLOAT, 3, STBIR_ALPHA_CHANNEL_NONE,
                            0, STBIR_EDGE_WRAP, STBIR_EDGE_CLAMP, STBIR_FILTER_TRIANGLE,
                            STBIR_FILTER_TRIANGLE, STBIR_COLORSPACE_LINEAR, NULL);
    memory_require(done ? resized.pixels : NULL);
    return resized;
}

Color panorama_horizon(const Image *panorama) {
    const float *row = image_row(panorama, (size_t)panorama->height * 15 / 32);
    Color sum = {0};
    for (int x = 0; x < panorama->width; x++, row += 3) {
        sum = color_add(sum, (Color){row[0], row[1], row[2]});
    }
    return color_scale(sum, 1.0 / panorama->width);
}

#include "image/texture.h"

#include <pthread.h>

enum { MOST_REDUCTION = 4, BAND_ROWS = 512, PNG_COLOR_TYPE_AT = 25, PNG_ALPHA_BIT = 4 };

// Band by band, so that the source is never held a second time as RGBA.
static Image reduce(const Image *source, size_t side, bool srgb, Arena *arena) {
    int halvings = 0;
    while ((size_t)source->width >> halvings > side || (size_t)source->height >> halvings > side) {
        halvings++;
    }
    int width = source->width >> halvings;
    int height = source->height >> halvings;
    Image result = image_create(width ? width : 1, height ? height : 1, 4, SAMPLE_U8, arena);
    for (int top = 0; top >> halvings < result.height; top += BAND_ROWS) {
        Arena scratch = {0};
        Image band = *source;
        band.pixels = image_row(source, (size_t)top);
        band.height = source->height - top < BAND_ROWS ? source->height - top : BAND_ROWS;
        band = image_to_rgba8(&band, &scratch);
        for (int i = 0; i < halvings; i++) {
            band = image_halve(&band, srgb, &scratch);
        }
        memcpy(image_row(&result, (size_t)top >> halvings), band.pixels, 4 * image_area(&band));
        arena_free(&scratch);
    }
    return result;
}

bool texture_decode(Bytes file, size_t side, bool srgb, Arena *arena, Image *image, Error *error) {
    if (image_decode(file, (ImageLimits){side, side * side}, arena, image, error)) {
        *image = image_to_rgba8(image, arena);
        return true;
    }
    // A source can take a gigabyte, so a process holds one at a time.
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&one_at_a_time);
    Arena scratch = {0};
    Image source;
    ImageLimits most = {MOST_REDUCTION * side, MOST_REDUCTION * side * side};
    bool decoded = image_decode(file, most, &scratch, &source, error);
    if (decoded) {
        *image = reduce(&source, side, srgb, arena);
    }
    arena_free(&scratch);
    pthread_mutex_unlock(&one_at_a_time);
    return decoded;
}

bool texture_may_have_alpha(Bytes file) {
    if (bytes_start_with(file, "\x89PNG") && file.size > PNG_COLOR_TYPE_AT) {
        return file.data[PNG_COLOR_TYPE_AT] & PNG_ALPHA_BIT ||
               memmem(file.data, file.size, "tRNS", 4);
    }
    return !bytes_start_with(file, "\xff\xd8\xff");
}

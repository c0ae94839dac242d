#include "gl/panoramas.h"

#include <stb_image_resize.h>
#include <string.h>
#include <sys/param.h>

#include "base/arena_cache.h"
#include "base/memory.h"
#include "frame/panorama.h"
#include "gl/environment.h"
#include "gl/target.h"

enum { MOST_REDUCTION = 4, BAND_ROWS = 256 };

// Averages squares of `factor` pixels a side, band by band, so that the source is never held a
// second time as floats.
static Image reduce(const Image *source, int factor, Arena *arena) {
    Image result = image_create(MAX(source->width / factor, 1), MAX(source->height / factor, 1), 3,
                                SAMPLE_F32, arena);
    for (int top = 0; top < result.height; top += BAND_ROWS) {
        Arena scratch = {0};
        int rows = MIN(result.height - top, BAND_ROWS);
        Image band = *source;
        band.pixels = image_row(source, (size_t)top * (size_t)factor);
        band.height = MIN(rows * factor, source->height);
        band = image_to_linear_rgb(&band, &scratch);
        int done = stbir_resize_float_generic(band.pixels, band.width, band.height, 0,
                                              image_row(&result, (size_t)top), result.width, rows,
                                              0, 3, STBIR_ALPHA_CHANNEL_NONE, 0, STBIR_EDGE_CLAMP,
                                              STBIR_FILTER_BOX, STBIR_COLORSPACE_LINEAR, NULL);
        memory_require(done ? result.pixels : NULL);
        arena_free(&scratch);
    }
    return result;
}

// Linear float RGB, at most `side` pixels along a side. As with a texture, a larger image is scaled
// down, and may be four times as long and have four times as many pixels.
static bool decode(Bytes file, size_t side, Arena *arena, Image *panorama, Error *error) {
    Arena scratch = {0};
    Image source;
    ImageLimits most = {MOST_REDUCTION * side, MOST_REDUCTION * side * side};
    bool decoded = image_decode(file, most, &scratch, &source, error);
    if (decoded) {
        int factor = (int)howmany((size_t)MAX(source.width, source.height), side);
        *panorama =
            factor > 1 ? reduce(&source, factor, arena) : image_to_linear_rgb(&source, arena);
    }
    arena_free(&scratch);
    return decoded;
}

static void release(void *value) {
    Panorama *panorama = value;
    gl.DeleteTextures(1, &panorama->picture);
    gl.DeleteTextures(1, &panorama->light);
}

static GLuint create_picture(const Image *image) {
    GLuint texture = 0;
    gl.CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TextureStorage2D(texture, 1, GL_RGB9_E5, image->width, image->height);
    texture_require_storage(texture);
    gl.TextureSubImage2D(texture, 0, 0, 0, image->width, image->height, GL_RGB, GL_FLOAT,
                         image->pixels);
    return texture;
}

static const Panorama *upload(Cache *cache, Programs *programs, Hash key, const Image *image,
                              Error *error) {
    GLuint light = programs ? environment_create(programs, image, error) : 0;
    if (programs && !light) {
        return NULL;
    }
    Arena arena = {0};
    Panorama *panorama = ARENA_NEW(&arena, Panorama, 1);
    *panorama = (Panorama){key, create_picture(image), light, panorama_horizon(image)};
    arena_defer(&arena, release, panorama);
    // So that the cache counts GL's memory.
    arena.bytes += texture_bytes(panorama->picture, 1) + (light ? texture_bytes(light, 1) : 0);
    return arena_cache_put(cache, key, &arena, panorama);
}

const Panorama *panorama_load(Cache *cache, Programs *programs, const File *image,
                              const Limits *limits, Error *error) {
    Hash lighting_key = hash_more(image->key, "environment", strlen("environment"));
    Hash key = programs ? lighting_key : hash_more(image->key, "panorama", strlen("panorama"));
    const Panorama *panorama = arena_cache_get(cache, lighting_key);
    if (panorama || (panorama = arena_cache_get(cache, key))) {
        return panorama;
    }
    Arena scratch = {0};
    Image sharp;
    if (decode(image->bytes, limits->texture_size, &scratch, &sharp, error)) {
        panorama = upload(cache, programs, key, &sharp, error);
    } else {
        error_explain(error, "the image %s", image->name);
    }
    arena_free(&scratch);
    return panorama;
}

#include "gl/panoramas.h"

#include <string.h>

#include "base/arena_cache.h"
#include "frame/panorama.h"
#include "gl/environment.h"
#include "gl/target.h"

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
    arena.bytes += 4 * image_area(image) +
                   (light ? environment_bytes(image) : 0); // so that the cache counts GL's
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
    ImageLimits most = {limits->texture_size, limits->texture_size * limits->texture_size};
    Image sharp;
    if (image_decode(image->bytes, most, &scratch, &sharp, error)) {
        sharp = image_to_linear_rgb(&sharp, &scratch);
        panorama = upload(cache, programs, key, &sharp, error);
    } else {
        error_explain(error, "the image %s", image->name);
    }
    arena_free(&scratch);
    return panorama;
}

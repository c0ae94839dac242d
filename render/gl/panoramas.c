#include "gl/panoramas.h"

#include <string.h>

#include "base/arena_cache.h"
#include "frame/panorama.h"
#include "frame/uniforms.h"
#include "gl/target.h"

static void release(void *value) {
    Panorama *panorama = value;
    gl.DeleteTextures(1, &panorama->picture);
    gl.DeleteTextures(1, &panorama->light);
}

static GLuint create_wrapping_texture(GLenum kind) {
    GLuint texture = 0;
    gl.CreateTextures(kind, 1, &texture);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    return texture;
}

static const Panorama *upload(Cache *cache, Hash key, const Image *sharp, Arena *scratch) {
    Image blurred = panorama_blur(sharp, scratch);
    Arena arena = {0};
    Panorama *panorama = ARENA_NEW(&arena, Panorama, 1);
    *panorama = (Panorama){key, create_wrapping_texture(GL_TEXTURE_2D),
                           create_wrapping_texture(GL_TEXTURE_3D), panorama_horizon(sharp)};
    arena_defer(&arena, release, panorama);
    arena.bytes += 4 * (image_area(sharp) + image_area(&blurred)); // so that the cache counts GL's
    gl.TextureStorage2D(panorama->picture, 1, GL_RGB9_E5, sharp->width, sharp->height);
    texture_require_storage(panorama->picture);
    gl.TextureSubImage2D(panorama->picture, 0, 0, 0, sharp->width, sharp->height, GL_RGB, GL_FLOAT,
                         sharp->pixels);
    gl.TextureStorage3D(panorama->light, 1, GL_RGB9_E5, ENVIRONMENT_WIDTH, ENVIRONMENT_HEIGHT,
                        ENVIRONMENT_SLICES);
    gl.TextureSubImage3D(panorama->light, 0, 0, 0, 0, ENVIRONMENT_WIDTH, ENVIRONMENT_HEIGHT,
                         ENVIRONMENT_SLICES, GL_RGB, GL_FLOAT, blurred.pixels);
    return arena_cache_put(cache, key, &arena, panorama);
}

const Panorama *panorama_load(Cache *cache, const File *image, const Limits *limits, Error *error) {
    Hash key = hash_more(image->identity, "panorama", strlen("panorama"));
    const Panorama *panorama = arena_cache_get(cache, key);
    if (panorama) {
        return panorama;
    }
    Arena scratch = {0};
    ImageLimits most = {limits->texture_size, limits->texture_size * limits->texture_size};
    Image sharp;
    if (image_decode(image->bytes, most, &scratch, &sharp, error)) {
        sharp = image_to_linear_rgb(&sharp, &scratch);
        panorama = upload(cache, key, &sharp, &scratch);
    } else {
        error_explain(error, "the image %s", image->name);
    }
    arena_free(&scratch);
    return panorama;
}

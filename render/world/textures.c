#include "world/textures.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/arena_cache.h"
#include "base/color.h"
#include "base/parallel.h"
#include "image/texture.h"

enum { DECODED_AT_ONCE = 4 };

typedef struct Decoding {
    TextureRequest request;
    const Limits *limits;
    Arena arena;
    const Texture *texture; // NULL on failure
    Error error;
} Decoding;

static void store_roots(const Image *level, const uint32_t roots[256], uint32_t *restrict texels) {
    const uint8_t *bytes = level->pixels;
    for (size_t i = 0, count = image_area(level); i < count; i++, bytes += 4) {
        texels[i] =
            roots[bytes[0]] | roots[bytes[1]] << ROOT_BITS | roots[bytes[2]] << 2 * ROOT_BITS;
    }
}

static const Texture *make_texture(Image level, bool is_srgb, Arena *scratch, Arena *arena) {
    Texture *texture = ARENA_NEW(arena, Texture, 1);
    bool is_opaque = image_is_opaque(&level);
    TexelEncoding colors = is_opaque ? TEXELS_ROOTS : TEXELS_SRGB;
    *texture = (Texture){.width = level.width,
                         .height = level.height,
                         .encoding = is_srgb ? colors : TEXELS_LINEAR,
                         .translucent = !is_opaque};
    size_t count = 0;
    for (int side = MAX(level.width, level.height); side && texture->level_count < TEXTURE_LEVELS;
         side /= 2) {
        int index = texture->level_count++;
        texture->level_starts[index] = (uint32_t)count;
        count += (size_t)MAX(level.width >> index, 1) * (size_t)MAX(level.height >> index, 1);
    }
    uint32_t *texels = arena_alloc_raw(arena, count, sizeof *texels);
    uint32_t roots[256];
    for (int byte = 0; byte < 256; byte++) {
        roots[byte] = (uint32_t)lround(sqrt(srgb_to_linear(byte / 255.0)) * WHITE_ROOT);
    }
    for (int index = 0; index < texture->level_count; index++) {
        level = index ? image_halve(&level, is_srgb, scratch) : level;
        uint32_t *start = texels + texture->level_starts[index];
        if (texture->encoding == TEXELS_ROOTS) {
            store_roots(&level, roots, start);
        } else {
            memcpy(start, level.pixels, 4 * image_area(&level));
        }
    }
    texture->texels = texels;
    return texture;
}

static void decode(void *context, size_t index) {
    Decoding *job = (Decoding *)context + index;
    const File *file = job->request.image;
    Arena scratch = {0};
    Image image;
    if (texture_decode(file->bytes, job->limits->texture_size, job->request.is_srgb, &scratch,
                       &image, &job->error)) {
        job->texture = make_texture(image, job->request.is_srgb, &scratch, &job->arena);
    } else {
        error_explain(&job->error, "the image %s", file->name);
    }
    arena_free(&scratch);
}

static Hash texture_key(TextureRequest request) {
    return hash_more(request.image->key, &request.is_srgb, sizeof request.is_srgb);
}

static bool decode_all(Cache *cache, Decoding *jobs, size_t count, Error *error) {
    parallel_for(count, decode, jobs);
    bool good = true;
    for (Decoding *job = jobs; job < jobs + count; job++) {
        if (job->texture) {
            arena_cache_put(cache, texture_key(job->request), &job->arena, job->texture);
        } else if (good) {
            *error = job->error;
            good = false;
        }
    }
    return good;
}

bool textures_load(Cache *cache, const TextureRequest *requests, size_t count, const Limits *limits,
                   Error *error) {
    Decoding jobs[DECODED_AT_ONCE];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        Hash key = texture_key(requests[i]);
        bool known = arena_cache_get(cache, key);
        for (size_t j = 0; j < waiting; j++) {
            known |= hash_equal(texture_key(jobs[j].request), key);
        }
        if (!known) {
            jobs[waiting++] = (Decoding){.request = requests[i], .limits = limits};
        }
        if (waiting == DECODED_AT_ONCE || i + 1 == count) {
            if (!decode_all(cache, jobs, waiting, error)) {
                return false;
            }
            waiting = 0;
        }
    }
    for (size_t i = 0; i < count; i++) {
        *requests[i].result = arena_cache_get(cache, texture_key(requests[i]));
    }
    return true;
}

#include "gl/uploads.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "frame/panorama.h"
#include "frame/uniforms.h"
#include "gl/target.h"
#include "image/texture.h"

enum { MOST_LEVELS = 17, DECODED_AT_ONCE = 4, GL_OBJECT_BYTES = 4096 };

static void release(void *value) {
    Upload *upload = value;
    gl.DeleteVertexArrays(1, &upload->vertex_array);
    gl.DeleteBuffers(1, &upload->buffer);
    gl.DeleteTextures(1, &upload->texture);
    gl.DeleteTextures(1, &upload->blurred);
    free(upload);
}

Cache *uploads_create(size_t budget_bytes) {
    return cache_create(budget_bytes, release);
}

static Upload *add_upload(Cache *uploads, Hash key, size_t bytes) {
    Upload *upload = memory_zeroed(1, sizeof *upload);
    cache_put(uploads, key, upload, bytes + GL_OBJECT_BYTES);
    return upload;
}

static void set_attribute(GLuint array, GLuint location, GLint width, GLuint binding,
                          size_t offset) {
    gl.EnableVertexArrayAttrib(array, location);
    gl.VertexArrayAttribFormat(array, location, width, GL_FLOAT, GL_FALSE, (GLuint)offset);
    gl.VertexArrayAttribBinding(array, location, binding);
}

static Upload *upload_mesh(Cache *uploads, const Mesh *mesh, GLuint instances) {
    const struct {
        const float *values;
        GLint width;
    } streams[] = {[POSITION_ATTRIBUTE] = {mesh->positions, 3},
                   [NORMAL_ATTRIBUTE] = {mesh->normals, 3},
                   [TANGENT_ATTRIBUTE] = {mesh->tangents, 4},
                   [COLOR_ATTRIBUTE] = {mesh->colors, 4},
                   [UV_ATTRIBUTE] = {mesh->uvs[0], 2},
                   {mesh->uvs[1], 2},
                   {mesh->uvs[2], 2},
                   {mesh->uvs[3], 2}};
    size_t offset = mesh->index_count * sizeof *mesh->indices, bytes = offset;
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        bytes +=
            streams[i].values ? mesh->vertex_count * (size_t)streams[i].width * sizeof(float) : 0;
    }
    Upload *upload = add_upload(uploads, mesh->identity, bytes);
    gl.CreateBuffers(1, &upload->buffer);
    gl.CreateVertexArrays(1, &upload->vertex_array);
    GLuint buffer = upload->buffer, array = upload->vertex_array;
    gl.NamedBufferData(buffer, (GLsizeiptr)bytes, NULL, GL_STATIC_DRAW);
    gl.NamedBufferSubData(buffer, 0, (GLsizeiptr)offset, mesh->indices);
    gl.VertexArrayElementBuffer(array, buffer);
    for (GLuint i = 0; i < COUNT_OF(streams); i++) {
        size_t stride = (size_t)streams[i].width * sizeof(float);
        if (streams[i].values) {
            gl.NamedBufferSubData(buffer, (GLintptr)offset,
                                  (GLsizeiptr)(mesh->vertex_count * stride), streams[i].values);
            gl.VertexArrayVertexBuffer(array, i, buffer, (GLintptr)offset, (GLsizei)stride);
            set_attribute(array, i, streams[i].width, i, 0);
            offset += mesh->vertex_count * stride;
        }
    }
    gl.VertexArrayVertexBuffer(array, INSTANCE_ATTRIBUTE, instances, 0, sizeof(InstanceData));
    gl.VertexArrayBindingDivisor(array, INSTANCE_ATTRIBUTE, 1);
    for (GLuint i = 0; i < sizeof(InstanceData) / sizeof(vec4); i++) {
        set_attribute(array, INSTANCE_ATTRIBUTE + i, 4, INSTANCE_ATTRIBUTE, i * sizeof(vec4));
    }
    return upload;
}

void upload_bind_mesh(Cache *uploads, const Mesh *mesh, GLuint instances) {
    const Upload *upload = cache_get(uploads, mesh->identity);
    gl.BindVertexArray((upload ? upload : upload_mesh(uploads, mesh, instances))->vertex_array);
}

static bool decode(const File *file, const Limits *limits, Arena *arena, Image *image,
                   Error *error) {
    ImageLimits most = {limits->texture_size, limits->texture_size * limits->texture_size};
    if (!image_decode(file->bytes, most, arena, image, error)) {
        error_explain(error, "the image %s", file->name);
        return false;
    }
    return true;
}

typedef struct Decoding {
    TextureWish wish;
    const Limits *limits;
    Arena arena;
    Image levels[MOST_LEVELS];
    int level_count; // 0 on failure
    Error error;
} Decoding;

static void decode_levels(void *context, size_t index) {
    Decoding *job = (Decoding *)context + index;
    Image image;
    if (!texture_decode(job->wish.image->bytes, job->limits->texture_size, job->wish.srgb,
                        &job->arena, &image, &job->error)) {
        error_explain(&job->error, "the image %s", job->wish.image->name);
        return;
    }
    job->levels[job->level_count++] = image;
    while (image_area(&image) > 1) {
        image = image_halve(&image, job->wish.srgb, &job->arena);
        job->levels[job->level_count++] = image;
    }
}

static Hash texture_key(TextureWish wish) {
    return hash_more(wish.image->identity, &wish.srgb, sizeof wish.srgb);
}

static void upload_levels(Cache *uploads, const Decoding *job) {
    const Image *top = job->levels;
    Upload *upload = add_upload(uploads, texture_key(job->wish), image_area(top) * 4 * 4 / 3);
    *upload =
        (Upload){.width = top->width, .height = top->height, .translucent = !image_is_opaque(top)};
    gl.CreateTextures(GL_TEXTURE_2D, 1, &upload->texture);
    gl.TextureStorage2D(upload->texture, job->level_count, GL_RGBA8, top->width, top->height);
    texture_require_storage(upload->texture);
    for (int i = 0; i < job->level_count; i++) {
        const Image *level = &job->levels[i];
        gl.TextureSubImage2D(upload->texture, i, 0, 0, level->width, level->height, GL_RGBA,
                             GL_UNSIGNED_BYTE, level->pixels);
    }
}

static bool run_decodings(Cache *uploads, Decoding *jobs, size_t count, Error *error) {
    parallel_for(count, decode_levels, jobs);
    bool good = true;
    for (Decoding *job = jobs; job < jobs + count; job++) {
        if (job->level_count) {
            upload_levels(uploads, job);
        } else if (good) {
            *error = job->error;
            good = false;
        }
        arena_free(&job->arena);
    }
    return good;
}

bool upload_textures(Cache *uploads, const TextureWish *wishes, size_t count, const Limits *limits,
                     Error *error) {
    Decoding jobs[DECODED_AT_ONCE];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        bool known = upload_find_texture(uploads, wishes[i]);
        for (size_t j = 0; j < waiting; j++) {
            known |= hash_equal(texture_key(jobs[j].wish), texture_key(wishes[i]));
        }
        if (!known) {
            jobs[waiting++] = (Decoding){.wish = wishes[i], .limits = limits};
        }
        if (waiting == DECODED_AT_ONCE || i + 1 == count) {
            if (!run_decodings(uploads, jobs, waiting, error)) {
                return false;
            }
            waiting = 0;
        }
    }
    return true;
}

const Upload *upload_find_texture(Cache *uploads, TextureWish wish) {
    return cache_get(uploads, texture_key(wish));
}

static GLuint create_wrapping_texture(GLenum kind) {
    GLuint texture = 0;
    gl.CreateTextures(kind, 1, &texture);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    return texture;
}

const Upload *upload_panorama(Cache *uploads, const File *image, const Limits *limits,
                              Error *error) {
    Hash key = hash_more(image->identity, "panorama", strlen("panorama"));
    Upload *upload = cache_get(uploads, key);
    Arena arena = {0};
    Image sharp;
    if (!upload && decode(image, limits, &arena, &sharp, error)) {
        sharp = image_to_linear_rgb(&sharp, &arena);
        Image blurred = panorama_blur(&sharp, &arena);
        upload = add_upload(uploads, key, 4 * image_area(&sharp) + 8 * image_area(&blurred));
        *upload = (Upload){.texture = create_wrapping_texture(GL_TEXTURE_2D),
                           .blurred = create_wrapping_texture(GL_TEXTURE_3D),
                           .horizon = panorama_horizon(&sharp)};
        gl.TextureStorage2D(upload->texture, 1, GL_RGB9_E5, sharp.width, sharp.height);
        texture_require_storage(upload->texture);
        gl.TextureSubImage2D(upload->texture, 0, 0, 0, sharp.width, sharp.height, GL_RGB, GL_FLOAT,
                             sharp.pixels);
        gl.TextureStorage3D(upload->blurred, 1, GL_RGB9_E5, ENVIRONMENT_WIDTH, ENVIRONMENT_HEIGHT,
                            ENVIRONMENT_SLICES);
        gl.TextureSubImage3D(upload->blurred, 0, 0, 0, 0, ENVIRONMENT_WIDTH, ENVIRONMENT_HEIGHT,
                             ENVIRONMENT_SLICES, GL_RGB, GL_FLOAT, blurred.pixels);
    }
    arena_free(&arena);
    return upload;
}

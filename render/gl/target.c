#include "gl/target.h"

#include <limits.h>
#include <string.h>

#include "base/memory.h"
#include "gl/context.h"

enum { LONGEST_SIDE = 16384 };

static size_t total_bytes;

size_t targets_bytes(void) {
    return total_bytes;
}

static int padded(int side) {
    side = side < 2 ? 2 : side;
    return (side & (side - 1)) == 0 && side < LONGEST_SIDE ? side + 1 : side;
}

static size_t level_property(GLuint texture, int level, GLenum name) {
    GLint value = 0;
    gl.GetTextureLevelParameteriv(texture, level, name, &value);
    return (size_t)value;
}

void texture_require_storage(GLuint texture) {
    memory_require(level_property(texture, 0, GL_TEXTURE_WIDTH) ? &texture : NULL);
}

size_t texture_bytes(GLuint texture, int levels) {
    static const GLenum components[] = {GL_TEXTURE_RED_SIZE,   GL_TEXTURE_GREEN_SIZE,
                                        GL_TEXTURE_BLUE_SIZE,  GL_TEXTURE_ALPHA_SIZE,
                                        GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_SHARED_SIZE};
    size_t bits = 0, texels = 0;
    for (size_t i = 0; i < COUNT_OF(components); i++) {
        bits += level_property(texture, 0, components[i]);
    }
    for (int level = 0; level < levels; level++) {
        texels += level_property(texture, level, GL_TEXTURE_WIDTH) *
                  level_property(texture, level, GL_TEXTURE_HEIGHT) *
                  level_property(texture, level, GL_TEXTURE_DEPTH);
    }
    return texels * bits / CHAR_BIT;
}

// Call it once the target's texture has been given storage.
static void count_storage(Target *target, int levels) {
    texture_require_storage(target->texture);
    target->bytes = texture_bytes(target->texture, levels);
    total_bytes += target->bytes;
}

static bool target_has_shape(const Target *target, TargetShape shape) {
    return memcmp(&target->shape, &shape, sizeof shape) == 0;
}

bool target_ensure(Target *target, TargetShape shape) {
    if (target_has_shape(target, shape)) {
        return false;
    }
    target_release(target);
    target->shape = shape;
    gl.CreateTextures(shape.kind, 1, &target->texture);
    GLuint texture = target->texture;
    int width = padded(shape.width), height = padded(shape.height);
    if (shape.kind == GL_TEXTURE_2D) {
        gl.TextureStorage2D(texture, 1, shape.format, width, height);
    } else if (shape.kind == GL_TEXTURE_3D) {
        gl.TextureStorage3D(texture, 1, shape.format, width, height, padded(shape.depth));
    } else {
        gl.TextureStorage3D(texture, 1, shape.format, shape.width, shape.height, shape.depth);
    }
    count_storage(target, 1);
    if (shape.kind == GL_TEXTURE_3D) { // filtering reads the padding, with no weight
        gl.ClearTexImage(texture, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    GLint filter = shape.kind == GL_TEXTURE_2D ? GL_NEAREST : GL_LINEAR;
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, filter);
    gl.TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_R, GL_CLAMP_TO_EDGE);
    return true;
}

void target_ensure_mipmapped(Target *target, TargetShape shape) {
    if (target_has_shape(target, shape)) {
        return;
    }
    target_release(target);
    target->shape = shape;
    int levels = 32 - __builtin_clz((unsigned)(shape.width | shape.height));
    gl.CreateTextures(GL_TEXTURE_2D, 1, &target->texture);
    gl.TextureStorage2D(target->texture, levels, shape.format, shape.width, shape.height);
    count_storage(target, levels);
    gl.TextureParameteri(target->texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl.TextureParameteri(target->texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(target->texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void target_release(Target *target) {
    gl.DeleteTextures(1, &target->texture);
    total_bytes -= target->bytes;
    *target = (Target){0};
}

bool mapped_buffer_ensure(MappedBuffer *buffer, GLenum format, size_t size) {
    if (buffer->size >= size && buffer->format == format) {
        return false;
    }
    mapped_buffer_release(buffer);
    GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl.CreateBuffers(1, &buffer->buffer);
    gl.NamedBufferStorage(buffer->buffer, (GLsizeiptr)size, NULL, access | GL_CLIENT_STORAGE_BIT);
    memory_require(gl.GetError() == GL_OUT_OF_MEMORY ? NULL : buffer);
    buffer->data =
        memory_require(gl.MapNamedBufferRange(buffer->buffer, 0, (GLsizeiptr)size, access));
    gl.CreateTextures(GL_TEXTURE_BUFFER, 1, &buffer->texture);
    gl.TextureBuffer(buffer->texture, format, buffer->buffer);
    buffer->format = format;
    buffer->size = size;
    total_bytes += size;
    return true;
}

void mapped_buffer_bind(const MappedBuffer *buffer, GLuint image_unit) {
    gl.BindImageTexture(image_unit, buffer->texture, 0, GL_FALSE, 0, GL_READ_ONLY, buffer->format);
}

MappedBuffer mapped_buffer_borrow(const void *data, size_t size, GLenum format, GLuint image_unit) {
    GLenum kind =
        context_shares_memory() ? GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD : GL_TEXTURE_BUFFER;
    MappedBuffer buffer = {.format = format};
    gl.CreateBuffers(1, &buffer.buffer);
    gl.BindBuffer(kind, buffer.buffer);
    gl.BufferData(kind, (GLsizeiptr)size, data, GL_STREAM_DRAW);
    gl.CreateTextures(GL_TEXTURE_BUFFER, 1, &buffer.texture);
    gl.TextureBuffer(buffer.texture, format, buffer.buffer);
    mapped_buffer_bind(&buffer, image_unit);
    return buffer;
}

void mapped_buffer_release(MappedBuffer *buffer) {
    gl.DeleteTextures(1, &buffer->texture);
    gl.DeleteBuffers(1, &buffer->buffer);
    total_bytes -= buffer->size;
    *buffer = (MappedBuffer){0};
}

#include "gl/target.h"

#include <string.h>

#include "base/memory.h"
#include "gl/context.h"

enum { LONGEST_SIDE = 16384 };

static size_t total_bytes;

static size_t bytes_of(TargetShape shape) {
    GLenum format = shape.format;
    size_t texel = format == GL_RGBA32F || format == GL_RGBA32UI                       ? 16
                   : format == GL_RG32UI || format == GL_RG32F || format == GL_RGBA16F ? 8
                                                                                       : 4;
    return texel * (size_t)shape.width * (size_t)shape.height * (size_t)shape.depth;
}

size_t targets_bytes(void) {
    return total_bytes;
}

static int padded(int side) {
    side = side < 2 ? 2 : side;
    return (side & (side - 1)) == 0 && side < LONGEST_SIDE ? side + 1 : side;
}

void texture_require_storage(GLuint texture) {
    GLint width = 0;
    gl.GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &width);
    memory_require(width ? &width : NULL);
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
    total_bytes += bytes_of(shape);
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
    texture_require_storage(texture);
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
    total_bytes += bytes_of(shape);
    int levels = 32 - __builtin_clz((unsigned)(shape.width | shape.height));
    gl.CreateTextures(GL_TEXTURE_2D, 1, &target->texture);
    gl.TextureStorage2D(target->texture, levels, shape.format, shape.width, shape.height);
    texture_require_storage(target->texture);
    gl.TextureParameteri(target->texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl.TextureParameteri(target->texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(target->texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void target_release(Target *target) {
    gl.DeleteTextures(1, &target->texture);
    total_bytes -= bytes_of(target->shape);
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

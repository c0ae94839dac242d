// Textures that passes write and read, kept from one render to the next.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "gl/api.h"

typedef struct TargetShape {
    GLenum kind; // GL_TEXTURE_2D, _2D_ARRAY or _3D
    GLenum format;
    int width, height, depth;
} TargetShape;

// A zeroed one is empty.
typedef struct Target {
    GLuint texture;
    TargetShape shape;
    size_t bytes;
} Target;

static inline TargetShape target_picture(GLenum format, int width, int height) {
    return (TargetShape){GL_TEXTURE_2D, format, width, height, 1};
}

// Gives the target at least this shape, and says whether it had to be made anew. A side that is a
// power of two gets one more texel, or llvmpipe would compile its readers again. Arrays are exact.
bool target_ensure(Target *target, TargetShape shape);

// Gives a 2D target exactly this shape, with all its mipmap levels and trilinear filtering.
void target_ensure_mipmapped(Target *target, TargetShape shape);

void target_release(Target *target);

enum { MOST_BUFFER_TEXELS = 1 << 27 };

// Memory that C writes and shaders read as a buffer image, with no copy between them. Call
// gl.Finish before writing over what a draw may still read. A zeroed one is empty.
typedef struct MappedBuffer {
    GLuint buffer, texture;
    GLenum format;
    size_t size;
    void *data;
} MappedBuffer;

// Gives the buffer at least this size in bytes, and says whether it had to be made anew.
bool mapped_buffer_ensure(MappedBuffer *buffer, GLenum format, size_t size);
void mapped_buffer_bind(const MappedBuffer *buffer, GLuint image_unit);
void mapped_buffer_release(MappedBuffer *buffer);

// Binds memory as a buffer image, with no copy if the context allows. The memory must stay as it is
// until the draws have finished. Release the result then.
MappedBuffer mapped_buffer_borrow(const void *data, size_t size, GLenum format, GLuint image_unit);

// What all of the process's targets and mapped buffers take together.
size_t targets_bytes(void);

// Mesa leaves a texture empty when memory runs out. That ends the process, as it does elsewhere.
void texture_require_storage(GLuint texture);

// What the texture's first mipmap levels take together.
size_t texture_bytes(GLuint texture, int levels);

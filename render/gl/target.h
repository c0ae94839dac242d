// Textures that passes write and read, kept from one render to the next.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "gl/api.h"

typedef struct TargetShape {
    GLenum kind; // GL_TEXTURE_2D, _2D_MULTISAMPLE (of 4 samples), _2D_ARRAY or _3D
    GLenum format;
    int width, height, depth;
} TargetShape;

// A zeroed one is empty.
typedef struct Target {
    GLuint texture;
    TargetShape shape;
} Target;

static inline TargetShape target_picture(GLenum format, int width, int height, int samples) {
    return (TargetShape){samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, format, width,
                         height, 1};
}

bool target_has_shape(const Target *target, TargetShape shape);

// Gives the target at least this shape, and says whether it had to be made anew. A side that is a
// power of two gets one more texel, or llvmpipe would compile its readers again. Arrays are exact.
bool target_ensure(Target *target, TargetShape shape);

void target_release(Target *target);

// Mesa leaves a texture empty when memory runs out. That ends the process, as it does elsewhere.
void texture_require_storage(GLuint texture);

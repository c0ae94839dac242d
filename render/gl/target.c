#include "gl/target.h"

#include <string.h>

#include "base/memory.h"

enum { LONGEST_SIDE = 16384 };

static int padded(int side) {
    side = side < 2 ? 2 : side;
    return (side & (side - 1)) == 0 && side < LONGEST_SIDE ? side + 1 : side;
}

void texture_require_storage(GLuint texture) {
    GLint width = 0;
    gl.GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &width);
    memory_require(width ? &width : NULL);
}

bool target_has_shape(const Target *target, TargetShape shape) {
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
    if (shape.kind == GL_TEXTURE_2D_MULTISAMPLE) {
        gl.TextureStorage2DMultisample(texture, 4, shape.format, width, height, GL_TRUE);
        texture_require_storage(texture);
        return true;
    }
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

void target_release(Target *target) {
    gl.DeleteTextures(1, &target->texture);
    *target = (Target){0};
}

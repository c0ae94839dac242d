// OpenGL 4.5 core, called as gl.Name(...). Each back end has its own entry points, so the table is
// filled when the process's one context is made.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#define GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD 0x9160 // not in the core header

// clang-format off
#define GL_FUNCTIONS(X) \
    X(AttachShader) X(BindBuffer) X(BufferData) X(GetString) \
    X(BindBufferBase) X(BindFramebuffer) X(BindImageTexture) X(BindTextureUnit) \
    X(BindVertexArray) X(ClearTexImage) X(CompileShader) X(CreateBuffers) X(CreateFramebuffers) \
    X(CreateProgram) X(CreateShader) X(CreateTextures) X(CreateVertexArrays) X(DeleteBuffers) \
    X(DeleteProgram) X(DeleteShader) X(DeleteTextures) X(DetachShader) X(Disable) \
    X(DispatchCompute) X(DrawArrays) X(Finish) X(Flush) X(GetAttachedShaders) X(GetError) \
    X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) \
    X(GetTextureLevelParameteriv) X(GetTextureSubImage) X(LinkProgram) X(MapNamedBufferRange) \
    X(MemoryBarrier) X(NamedBufferData) X(NamedBufferStorage) X(NamedFramebufferDrawBuffers) \
    X(NamedFramebufferTexture) X(NamedFramebufferTextureLayer) X(PixelStorei) X(ReadPixels) \
    X(ReleaseShaderCompiler) X(ShaderSource) X(TextureBuffer) X(TextureParameteri) \
    X(TextureStorage2D) X(TextureStorage3D) X(TextureSubImage2D) X(TextureSubImage3D) X(Uniform4f) \
    X(UseProgram) X(Viewport)
// clang-format on

typedef struct GlFunctions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): declares a member
#define DECLARE(name) __typeof__(gl##name) *name;
    GL_FUNCTIONS(DECLARE)
#undef DECLARE
} GlFunctions;

extern GlFunctions gl;

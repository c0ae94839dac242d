// OpenGL 4.5 core, called as gl.Name(...). Each back end has its own entry points, so the table is
// filled when the process's one context is made.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

// clang-format off
#define GL_FUNCTIONS(X) \
    X(AttachShader) X(BindBufferBase) X(BindFramebuffer) X(BindImageTexture) X(BindSampler) \
    X(BindTextureUnit) X(BindVertexArray) X(BlendFunc) X(Clear) X(ClearDepth) X(ClearTexImage) \
    X(ClipControl) X(CompileShader) X(CreateBuffers) X(CreateFramebuffers) X(CreateProgram) \
    X(CreateSamplers) X(CreateShader) X(CreateTextures) X(CreateVertexArrays) X(CullFace) \
    X(DeleteBuffers) X(DeleteProgram) X(DeleteShader) X(DeleteTextures) X(DeleteVertexArrays) \
    X(DepthFunc) X(DepthMask) X(DetachShader) X(Disable) X(DispatchCompute) \
    X(DrawArraysInstanced) X(DrawElementsInstancedBaseInstance) X(Enable) \
    X(EnableVertexArrayAttrib) X(Finish) X(Flush) X(FrontFace) X(GetAttachedShaders) X(GetError) \
    X(GetMultisamplefv) X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) \
    X(GetTextureLevelParameteriv) X(LinkProgram) X(MemoryBarrier) X(NamedBufferData) \
    X(NamedBufferSubData) X(NamedFramebufferTexture) X(NamedFramebufferTextureLayer) \
    X(PixelStorei) X(ReadPixels) X(SamplerParameteri) X(ShaderSource) X(TextureParameteri) \
    X(TextureStorage2D) X(TextureStorage2DMultisample) X(TextureStorage3D) X(TextureSubImage2D) \
    X(TextureSubImage3D) X(UseProgram) X(VertexArrayAttribBinding) X(VertexArrayAttribFormat) \
    X(VertexArrayBindingDivisor) X(VertexArrayElementBuffer) X(VertexArrayVertexBuffer) \
    X(Viewport) X(GetTextureSubImage)
// clang-format on

typedef struct GlFunctions {
// NOLINTNEXTLINE(bugprone-macro-parentheses): declares a member
#define DECLARE(name) __typeof__(gl##name) *name;
    GL_FUNCTIONS(DECLARE)
#undef DECLARE
} GlFunctions;

extern GlFunctions gl;

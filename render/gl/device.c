#include "gl/device.h"

#include "base/memory.h"

static GLuint create_unfiltered_shadow_sampler(void) {
    static const GLint settings[][2] = {{GL_TEXTURE_MIN_FILTER, GL_NEAREST},
                                        {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
                                        {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                        {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
                                        {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE},
                                        {GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL}};
    GLuint sampler = 0;
    gl.CreateSamplers(1, &sampler);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        gl.SamplerParameteri(sampler, (GLenum)settings[i][0], settings[i][1]);
    }
    return sampler;
}

Device device_create(void) {
    Device device = {.programs = programs_create()};
    gl.CreateFramebuffers(1, &device.framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, device.framebuffer);
    GLuint no_vertices = 0; // screen.vert makes its own
    gl.CreateVertexArrays(1, &no_vertices);
    gl.BindVertexArray(no_vertices);
    gl.CreateBuffers(BLOCK_COUNT, device.blocks);
    device.unfiltered_shadows = create_unfiltered_shadow_sampler();
    return device;
}

void device_destroy(Device *device) {
    cache_destroy(device->programs.cache);
}

// New storage each time, so that draws still under way need not be waited for.
void device_set_block(const Device *device, GLuint binding, const void *data, size_t size) {
    gl.NamedBufferData(device->blocks[binding], 0, NULL, GL_STREAM_DRAW);
    gl.NamedBufferData(device->blocks[binding], (GLsizeiptr)size, data, GL_STREAM_DRAW);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, binding, device->blocks[binding]);
}

void device_draw_rows(const Device *device, const Target *target, int width, int top, int rows) {
    gl.NamedFramebufferTexture(device->framebuffer, GL_COLOR_ATTACHMENT0, target->texture, 0);
    gl.Viewport(0, top, width, rows);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

bool device_check(Error *error) {
    GLenum code = gl.GetError();
    memory_require(code == GL_OUT_OF_MEMORY ? NULL : &code);
    return code == GL_NO_ERROR || FAIL(error, ERROR_INTERNAL, "OpenGL reported error 0x%x", code);
}

#include "gl/device.h"

#include "base/memory.h"
#include "gl/context.h"

Device device_create(void) {
    Device device = {.programs = programs_create(context_has_disk_cache())};
    gl.CreateFramebuffers(1, &device.framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, device.framebuffer);
    GLuint no_vertices = 0; // screen.vert makes its own
    gl.CreateVertexArrays(1, &no_vertices);
    gl.BindVertexArray(no_vertices);
    gl.CreateBuffers(BLOCK_COUNT, device.blocks);
    return device;
}

void device_destroy(Device *device) {
    programs_destroy(&device->programs);
}

// New storage each time, so that draws still under way need not be waited for.
void device_set_block(const Device *device, GLuint binding, const void *data, size_t size) {
    gl.NamedBufferData(device->blocks[binding], 0, NULL, GL_STREAM_DRAW);
    gl.NamedBufferData(device->blocks[binding], (GLsizeiptr)size, data, GL_STREAM_DRAW);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, binding, device->blocks[binding]);
}

void device_draw(const Device *device, const DrawArea *area) {
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                         GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3};
    GLuint framebuffer = device->framebuffer, texture = area->target->texture;
    for (int i = 0; i < (int)COUNT_OF(attachments); i++) {
        if (i < area->layers) {
            gl.NamedFramebufferTextureLayer(framebuffer, attachments[i], texture, 0,
                                            area->first_layer + i);
        } else {
            gl.NamedFramebufferTexture(framebuffer, attachments[i], i ? 0 : texture, 0);
        }
    }
    gl.NamedFramebufferDrawBuffers(framebuffer, area->layers ? area->layers : 1, attachments);
    gl.Viewport(0, area->top, area->target->shape.width, area->rows);
    gl.Uniform4f(0, area->left, (float)area->top, area->span, (float)area->rows);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

void device_draw_all(const Device *device, const Target *target) {
    device_draw(device, &(DrawArea){target, .rows = target->shape.height,
                                    .span = (float)target->shape.width});
}

bool device_check(Error *error) {
    GLenum code = gl.GetError();
    memory_require(code == GL_OUT_OF_MEMORY ? NULL : &code);
    return code == GL_NO_ERROR || FAIL(error, ERROR_INTERNAL, "OpenGL reported error 0x%x", code);
}

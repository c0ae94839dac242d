#include "gl/device.h"

#include "base/memory.h"

static int sampler_index(Wrap u, Wrap v, bool nearest, bool no_mipmaps) {
    return (int)(u * 3 + v) * 4 + nearest * 2 + no_mipmaps;
}

static void create_samplers(Device *device) {
    static const GLint wraps[] = {[WRAP_REPEAT] = GL_REPEAT,
                                  [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl.CreateSamplers(SAMPLER_COUNT, device->samplers);
    for (int i = 0; i < SAMPLER_COUNT; i++) {
        GLuint sampler = device->samplers[i];
        GLint magnified = i & 2 ? GL_NEAREST : GL_LINEAR;
        gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[i / 12]);
        gl.SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[i / 4 % 3]);
        gl.SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, magnified);
        gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                             i & 1 ? magnified : GL_LINEAR_MIPMAP_LINEAR);
    }
}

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

static void find_sample_places(Device *device) {
    Target probe = {0};
    target_ensure(&probe, target_picture(GL_R32UI, 1, 1, 4));
    device_draw_into(device, &probe, NULL, 0);
    float places[4][2];
    for (GLuint i = 0; i < 4; i++) {
        gl.GetMultisamplefv(GL_SAMPLE_POSITION, i, places[i]);
    }
    defines_add(&device->sample_places, "SAMPLES 4");
    for (int axis = 0; axis < 2; axis++) {
        defines_add(&device->sample_places, "SAMPLE_%c (vec4(%f, %f, %f, %f) - 0.5)", 'X' + axis,
                    places[0][axis], places[1][axis], places[2][axis], places[3][axis]);
    }
    target_release(&probe);
}

Device device_create(size_t upload_bytes, const Limits *limits) {
    Device device = {
        .programs = programs_create(), .uploads = uploads_create(upload_bytes), .limits = *limits};
    gl.CreateFramebuffers(1, &device.framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, device.framebuffer);
    gl.CreateBuffers(1, &device.instances);
    gl.CreateVertexArrays(1, &device.rectangle_array);
    gl.EnableVertexArrayAttrib(device.rectangle_array, 0);
    gl.VertexArrayAttribFormat(device.rectangle_array, 0, 4, GL_INT, GL_FALSE, 0);
    gl.VertexArrayVertexBuffer(device.rectangle_array, 0, device.instances, 0, sizeof(Rectangle));
    gl.VertexArrayBindingDivisor(device.rectangle_array, 0, 1);
    gl.CreateBuffers(BLOCK_COUNT, device.blocks);
    create_samplers(&device);
    device.unfiltered_shadows = create_unfiltered_shadow_sampler();
    find_sample_places(&device);
    return device;
}

void device_destroy(Device *device) {
    cache_destroy(device->programs.cache);
    cache_destroy(device->uploads);
}

// New storage each time, so that draws still under way need not be waited for.
void device_set_block(const Device *device, GLuint binding, const void *data, size_t size) {
    gl.NamedBufferData(device->blocks[binding], 0, NULL, GL_STREAM_DRAW);
    gl.NamedBufferData(device->blocks[binding], (GLsizeiptr)size, data, GL_STREAM_DRAW);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, binding, device->blocks[binding]);
}

void device_draw_into(const Device *device, const Target *color, const Target *depth, int layer) {
    GLuint framebuffer = device->framebuffer;
    gl.NamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, color ? color->texture : 0, 0);
    if (depth && depth->shape.kind == GL_TEXTURE_2D_ARRAY) {
        gl.NamedFramebufferTextureLayer(framebuffer, GL_DEPTH_ATTACHMENT, depth->texture, 0, layer);
    } else {
        gl.NamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth ? depth->texture : 0, 0);
    }
    (depth ? gl.Enable : gl.Disable)(GL_DEPTH_TEST);
    gl.Disable(GL_CULL_FACE);
}

void device_draw_rectangles(const Device *device, const Rectangle *rectangles, size_t count) {
    gl.NamedBufferData(device->instances, (GLsizeiptr)(count * sizeof *rectangles), rectangles,
                       GL_STREAM_DRAW);
    gl.BindVertexArray(device->rectangle_array);
    gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

static bool is_power_of_two(int side) {
    return (side & (side - 1)) == 0;
}

int device_bind_map(const Device *device, GLuint unit, const Upload *texture,
                    const TextureUse *use) {
    int sampler = sampler_index(use->wrap_u, use->wrap_v, use->nearest, use->no_mipmaps);
    gl.BindTextureUnit(unit, texture->texture);
    gl.BindSampler(unit, device->samplers[sampler]);
    return sampler * 4 + is_power_of_two(texture->width) * 2 + is_power_of_two(texture->height);
}

bool device_check(Error *error) {
    GLenum code = gl.GetError();
    memory_require(code == GL_OUT_OF_MEMORY ? NULL : &code);
    return code == GL_NO_ERROR || FAIL(error, ERROR_INTERNAL, "OpenGL reported error 0x%x", code);
}

// The GL objects that every pass shares.
#pragma once

#include "frame/view.h"
#include "gl/programs.h"
#include "gl/target.h"
#include "gl/uploads.h"

enum { BLOCK_COUNT = MAPS_BINDING + 1, SAMPLER_COUNT = 3 * 3 * 2 * 2 };

typedef struct Device {
    Programs programs;
    Cache *uploads;
    Limits limits;
    GLuint framebuffer, rectangle_array, instances;
    GLuint blocks[BLOCK_COUNT], samplers[SAMPLER_COUNT], unfiltered_shadows;
    Defines sample_places; // where in a pixel its four samples lie
} Device;

// Needs a current context.
Device device_create(size_t upload_bytes, const Limits *limits);
void device_destroy(Device *device);

void device_set_block(const Device *device, GLuint binding, const void *data, size_t size);

// Either may be NULL. `layer` picks the depth target's, if it is an array.
void device_draw_into(const Device *device, const Target *color, const Target *depth, int layer);

// For screen.vert.
void device_draw_rectangles(const Device *device, const Rectangle *rectangles, size_t count);

// Binds a material's texture, and gives a number for the state that llvmpipe compiles for.
int device_bind_map(const Device *device, GLuint unit, const Upload *texture,
                    const TextureUse *use);

// False if GL has refused a call since the last check.
bool device_check(Error *error);

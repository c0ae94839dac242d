// The GL objects that every pass shares.
#pragma once

#include "gl/programs.h"
#include "gl/target.h"

enum { BLOCK_COUNT = 8 };

typedef struct Device {
    Programs programs;
    GLuint framebuffer, blocks[BLOCK_COUNT], unfiltered_shadows;
} Device;

// Needs a current context.
Device device_create(void);
void device_destroy(Device *device);

void device_set_block(const Device *device, GLuint binding, const void *data, size_t size);

// Runs the current program, which has screen.vert, over some rows of a target. That target is then
// the one that gl.ReadPixels reads.
void device_draw_rows(const Device *device, const Target *target, int width, int top, int rows);

// False if GL has refused a call since the last check.
bool device_check(Error *error);

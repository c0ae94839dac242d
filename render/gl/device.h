// The GL objects that every pass shares.
#pragma once

#include "gl/programs.h"
#include "gl/target.h"

enum { BLOCK_COUNT = 8 };

typedef struct Device {
    Programs programs;
    GLuint framebuffer, blocks[BLOCK_COUNT];
} Device;

// Needs a current context.
Device device_create(void);
void device_destroy(Device *device);

void device_set_block(const Device *device, GLuint binding, const void *data, size_t size);

// Where a program with screen.vert draws: some rows of a target, or of some of its layers, which
// are then its outputs in order. Across them the shader's `here` runs from `left` over `span`.
typedef struct DrawArea {
    const Target *target;
    int top, rows;
    int first_layer, layers; // none unless the target is an array
    float left, span;
} DrawArea;

// Runs the current program. The target is then the one that gl.ReadPixels reads.
void device_draw(const Device *device, const DrawArea *area);

// The same over the whole of a target.
void device_draw_all(const Device *device, const Target *target);

// False if GL has refused a call since the last check.
bool device_check(Error *error);

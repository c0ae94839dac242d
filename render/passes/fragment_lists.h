// Draws over a batch's list of fragments, which shaders/lib/fragment.glsl describes.
#pragma once

#include "gl/device.h"
#include "raster/gbuffer.h"

// Rows of BATCH_WIDTH fragments.
typedef struct Rows {
    int top, count;
} Rows;

static inline Rows surface_rows(const Batch *batch) {
    return (Rows){0, (int)(batch->surface_count / BATCH_WIDTH)};
}

static inline Rows last_rows(const Batch *batch, size_t fragments) {
    return (Rows){(int)((batch->capacity - fragments) / BATCH_WIDTH),
                  (int)(fragments / BATCH_WIDTH)};
}

// A fragment shader, and how it takes its fragments.
typedef struct ListProgram {
    const char *shader;
    Defines defines;
    bool is_short; // it takes several at once, which would make a long one slow to compile
} ListProgram;

// Gives a list between passes room for at least so many fragments.
void fragment_list_ensure(Target *list, GLenum format, size_t capacity);
void fragment_list_bind(const Target *list, GLuint image_unit);

// Runs a program over two runs of rows, into a list between passes.
bool fragment_list_draw(Device *device, ListProgram *program, const Target *list,
                        const Rows rows[2], Error *error);

// The same for a program that gives finished pixels, of four bytes or four floats. One that gives
// floats is not short. The draws may still be running on return.
bool fragment_list_finish(Device *device, ListProgram *program, Target *target, const Rows rows[2],
                          bool floats, Error *error);

// Waits for the latest such draws, and copies their pixels to the fragments' own places in
// `pixels`.
void fragment_list_read(const Target *target, const Rows rows[2], void *pixels);

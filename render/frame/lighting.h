// The lights and the background, as the shaders take them.
#pragma once

#include "frame/view.h"
#include "gl/defines.h"

typedef struct Lighting {
    LightingData data;
    Defines features;
    size_t suns, count;                      // directional lights; those with point and spot lights
    const Light *sun;                        // NULL: none
    const char *panorama, *panorama_pointer; // the file that lights the scene, or NULL
    Hash panorama_identity;                  // for whoever opens that file to set
} Lighting;

bool lighting_plan(const Scene *scene, const World *world, const View *view, Arena *arena,
                   Lighting *lighting, Error *error);

typedef struct Backdrop {
    BackdropData data;
    Defines features; // with those of the finished pixel, such as tone mapping
    bool is_uniform;  // one colour in every direction
    bool keeps_light; // no exposure or tone mapping
} Backdrop;

Backdrop backdrop_plan(const Scene *scene, const Lighting *lighting);

// Whether colours are wanted finer than 8 bits.
static inline bool output_is_precise(const Output *output) {
    return output->format == FORMAT_NPY ? output->dtype != DTYPE_UINT8 : output->bit_depth == 16;
}

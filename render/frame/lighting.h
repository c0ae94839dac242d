// The lights and the background, as the shaders take them.
#pragma once

#include "frame/view.h"

typedef struct Lighting {
    LightingData data;
    size_t suns, count;                      // directional lights; those with point and spot lights
    bool by_sky;                             // the sky's gradient lights the scene
    const Light *lights[LIGHT_SLOTS];        // in the order of their data
    bool in_studio;                          // the studio's lamps shine with the sky
    const Light *sun;                        // NULL: none
    const char *panorama, *panorama_pointer; // the file that lights the scene, or NULL
} Lighting;

bool lighting_plan(const Scene *scene, const World *world, const View *view, Arena *arena,
                   Lighting *lighting, Error *error);

// The background, and what is done to the finished light.
typedef struct Backdrop {
    BackdropData data;
    BackgroundType type;
    bool precise; // colours are wanted finer than 8 bits
    bool linear;  // and as light, neither clipped nor tone mapped
} Backdrop;

Backdrop backdrop_plan(const Scene *scene, const Lighting *lighting);

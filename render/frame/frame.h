// Everything that is decided about one picture before it is drawn. The passes see this, never the
// scene.
#pragma once

#include "frame/draws.h"
#include "frame/fog.h"
#include "frame/shadows.h"

typedef struct Frame {
    const World *world;
    View view;
    Lighting lighting;
    Backdrop backdrop;
    Shadows shadows;
    const FogPlan *fog;
    Channel channel;
    bool is_data; // the channel holds ground truth, not colours
    DrawOptions drawing;
    Hash surface_key; // of all that the lit surfaces depend on, or the data channels
} Frame;

typedef struct FrameInputs {
    const Scene *scene;
    const World *world;
    const View *view;
    const Lighting *lighting;
    Fog fog; // with every colour set
    const GridPlace *grids;
    Hash environment_key; // of the panorama that lights the scene
} FrameInputs;

const Frame *frame_plan(const FrameInputs *inputs, Channel channel, Arena *arena, Error *error);

#include "frame/frame.h"

// Fog is no part of it, unless it dims lamps or hides what is far. So a change of fog or of channel
// finds the surfaces already drawn.
static Hash surface_key(const Frame *frame, Hash environment_key) {
    Hash key = hash_more(frame->world->key, &frame->view, sizeof frame->view);
    key = hash_more(key, &frame->drawing, sizeof frame->drawing);
    if (frame->is_data) {
        return key;
    }
    key = hash_more(key, &frame->lighting.data, sizeof frame->lighting.data);
    key = hash_more(key, &environment_key, sizeof environment_key);
    return frame->fog->bits & LAYER_DIMS ? fog_hash(key, frame->fog) : key;
}

const Frame *frame_plan(const FrameInputs *inputs, Channel channel, Arena *arena, Error *error) {
    const Scene *scene = inputs->scene;
    const World *world = inputs->world;
    Frame *frame = ARENA_NEW(arena, Frame, 1);
    frame->world = world;
    frame->view = *inputs->view;
    frame->lighting = *inputs->lighting;
    frame->backdrop = backdrop_plan(scene, inputs->lighting);
    frame->channel = channel;
    frame->is_data = channel != CHANNEL_COLOR && channel != CHANNEL_CLEAR;

    bool fogged = channel == CHANNEL_COLOR || channel == CHANNEL_TRANSMITTANCE;
    frame->fog = fog_plan(&(FogInputs){fogged ? &inputs->fog : &(Fog){0}, inputs->grids, scene,
                                       world, inputs->view, inputs->lighting},
                          arena, error);
    if (!frame->fog) {
        return NULL;
    }
    if (!frame->is_data) {
        int bits = frame->fog->bits;
        frame->shadows =
            shadows_plan(&(ShadowInputs){world, inputs->view, &scene->quality, bits & LAYER_SHAFTS,
                                         bits & (LAYER_SHAFTS | LAYER_SCATTERS),
                                         frame->fog->lighting.blurs_spots},
                         &frame->lighting, arena);
    }
    frame->drawing =
        (DrawOptions){.purpose = frame->is_data ? DRAW_AOVS : DRAW_COLOR,
                      .full_detail = scene->quality.detail == DETAIL_FULL,
                      .samples = frame->is_data ? 1 : scene->output.samples,
                      .hidden_beyond = frame->is_data ? INFINITY : frame->fog->hidden_beyond};
    frame->surface_key = surface_key(frame, inputs->environment_key);
    return frame;
}

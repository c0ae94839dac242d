#include "frame/frame.h"

// Fog is no part of it, unless it dims lamps or hides what is far. So a change of fog or of channel
// finds the surfaces already drawn.
static Hash surface_identity(const Frame *frame) {
    ViewData view = view_data(&frame->view);
    Vec3 eye = frame->view.eye;
    double numbers[] = {eye.x,
                        eye.y,
                        eye.z,
                        frame->view.width,
                        frame->view.height,
                        frame->samples,
                        frame->is_data,
                        frame->drawing.full_detail,
                        frame->drawing.hidden_beyond,
                        frame->wide_texels,
                        frame->surface_shadows};
    Hash identity =
        hash_more(hash_more(frame->world->identity, &view, sizeof view), numbers, sizeof numbers);
    if (frame->is_data) {
        return identity;
    }
    const Lighting *lighting = &frame->lighting;
    identity = hash_more(identity, &lighting->data, sizeof lighting->data);
    identity = hash_more(identity, lighting->features.text, lighting->features.length);
    identity = hash_more(identity, &lighting->panorama_identity, sizeof(Hash));
    if (frame->fog->bits & LAYER_DIMS) {
        identity = fog_hash(identity, frame->fog);
    }
    return identity;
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
    frame->precise = output_is_precise(&scene->output);
    frame->wide_texels = frame->is_data || frame->precise || world->any_clear_of_fog;
    frame->samples = frame->is_data || scene->photo ? 1 : scene->output.samples;

    bool fogged = channel == CHANNEL_COLOR || channel == CHANNEL_TRANSMITTANCE;
    frame->fog = fog_plan(&(FogInputs){fogged ? &inputs->fog : &(Fog){0}, inputs->grids, scene,
                                       world, inputs->view, inputs->lighting},
                          arena, error);
    if (!frame->fog) {
        return NULL;
    }
    const Light *sun = frame->is_data || !world->instances.count ? NULL : frame->lighting.sun;
    bool shafts = frame->fog->bits & LAYER_SHAFTS;
    frame->surface_shadows = sun && sun->shadows;
    if (sun && (sun->shadows || shafts)) {
        frame->shadows =
            shadows_plan(world, inputs->view, &scene->quality, shafts, &frame->lighting);
    }
    frame->drawing =
        (DrawOptions){.purpose = frame->is_data ? DRAW_FACTS : DRAW_OPAQUE,
                      .full_detail = scene->quality.detail == DETAIL_FULL,
                      .samples = frame->samples,
                      .hidden_beyond = frame->is_data ? INFINITY : frame->fog->hidden_beyond};
    frame->surface_identity = surface_identity(frame);
    return frame;
}

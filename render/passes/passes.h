// The passes that turn a frame into pixels. They see the frame, and never the scene.
//
//   a scene's colours   shadow, march, then for each batch of fragments: raster, shade, fog,
//   resolve a photo's colours   march, photo a data channel      raster for a scene, then
//   transmittance if that is the channel
#pragma once

#include "frame/frame.h"
#include "gl/device.h"
#include "gl/panoramas.h"
#include "passes/fog_resources.h"
#include "passes/lit_pictures.h"
#include "passes/stats.h"
#include "photo/photo.h"
#include "raster/resolve.h"

// The latest data channels.
typedef struct KeptAovs {
    Hash key;
    AovPlanes planes;
    Arena arena;
} KeptAovs;

typedef struct KeptShadows {
    Target maps, air_maps;       // the second only while fog shows the shadows
    Hash keys[MOST_SHADOW_MAPS]; // of what each layer holds
} KeptShadows;

// What the passes keep between frames. One thread, the context's.
typedef struct Passes {
    Device device;
    Limits limits;
    Cache *resources;     // an arena cache of meshes, textures and panoramas
    size_t target_budget; // bytes for all the rest, besides what the resources leave unused
    LitPictures lit;
    KeptAovs aovs;
    KeptShadows sun_shadows, lamp_shadows;
    FogResources fog;
    MappedBuffer photo;
    Hash photo_key;
    // Nothing in these outlasts a frame.
    MappedBuffer gbuffers[2], depths;
    Target opaque_picture, fogged, finished, refined, output;
    Target halo_blurs[HALO_LEVELS], halo_sums[HALO_LEVELS];
} Passes;

// One frame being drawn.
typedef struct Drawing {
    Passes *passes;
    const Frame *frame;
    const Panorama *environment, *background; // each may be NULL
    const Photo *photo;                       // NULL for objects
    Hash photo_key;
    const Refine *refine;
    bool for_refraction;       // the picture is the one that glass looks up
    const FogForward *forward; // NULL: none
    Arena *arena;
    RenderStats *stats;
} Drawing;

// `passes` is zeroed. Needs a current context.
void passes_create(Passes *passes, const Limits *limits, size_t resource_bytes,
                   size_t target_bytes);
void passes_destroy(Passes *passes);

// The frame's channel, as image_encode takes it, in the drawing's arena.
bool passes_draw(const Drawing *drawing, Image *image, Error *error);

// Gives back what is over the budgets. Call it between renders.
void passes_trim(Passes *passes);

// For the passes themselves.

static inline DrawSources draw_sources(const Drawing *drawing) {
    return (DrawSources){drawing->frame->world, drawing->passes->resources,
                         &drawing->passes->limits};
}

// The bytes that targets may take just now.
size_t passes_target_budget(const Passes *passes);

// What every program that casts rays is compiled for. `name` is that of its pass, such as FOG_PASS.
Defines pass_defines(const Frame *frame, const char *name);

// The same for a program that runs the whole of the fog.
Defines fog_pass_defines(const Frame *frame);

// Runs a fragment shader over the whole picture, and reads the result into `image`.
bool draw_whole_picture(const Drawing *drawing, const char *shader, const Defines *defines,
                        Image *image, Error *error);

bool shadow_pass(const Drawing *drawing, Error *error);
bool march_pass(const Drawing *drawing, Error *error);

// Binds the picture that refracting glass shows.
bool refraction_pass(const Drawing *drawing, Error *error);

// Each fills an RGBA image, of U8 or F32.
bool surface_passes(const Drawing *drawing, Image *image, Error *error);
bool photo_pass(const Drawing *drawing, Image *image, Error *error);

// Spreads the bound photo's forward-scattered light, and binds the result for photo.frag.
bool halo_pass(const Drawing *drawing, Error *error);

// These two only start their draws. From the G-buffer to the batch's lit fragments:
bool shade_pass(const Drawing *drawing, const MappedBuffer *gbuffer, int fragment_texels,
                LitBatch *lit, Error *error);

// From those to finished ones.
bool fog_pass(const Drawing *drawing, const LitBatch *lit, Error *error);

// Waits for the latest fog pass. The caller frees the result's colours.
Resolve fog_pass_collect(const Drawing *drawing, const Batch *batch, Image *image);

bool data_pass(const Drawing *drawing, Image *image, Error *error);

// `depths` is as a Photo has them.
bool transmittance_pass(const Drawing *drawing, const float *depths, Image *image, Error *error);

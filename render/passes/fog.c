// From a batch's lit fragments to finished ones: the sky is lit, and every fragment is fogged at
// its own depth.
#include "base/memory.h"
#include "passes/passes.h"

enum { UNIFORM_FOG = LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_EXP | LAYER_EXP2 };

typedef struct Fogging {
    const Drawing *drawing;
    const LitBatch *lit;
    Rows rows[2]; // of the surfaces and of the sky
} Fogging;

static bool sky_has_one_color(const Frame *frame) {
    const FogPlan *fog = frame->fog;
    BackgroundType type = frame->backdrop.type;
    return (type == BACKGROUND_COLOR || type == BACKGROUND_TRANSPARENT) &&
           frame->backdrop.data.dither == 0 &&
           (!fog->bits || (fog->one_layer && !(fog->bits & ~UNIFORM_FOG) && !fog->sky_is_near));
}

// One layer in closed form, or none.
static bool fog_is_short(const FogPlan *fog) {
    enum { LOOPING = LAYER_MARCHED | LAYER_GLOW | LAYER_SURFACE_NOISE | LAYER_VOLUME };
    return !fog->bits || (fog->one_layer && !(fog->bits & LOOPING));
}

// Plain pictures are finished by the fog's own program. The rest take one more pass, which keeps
// down the number of programs.
static bool is_plain(const Backdrop *backdrop) {
    return !backdrop->precise && backdrop->data.alpha == 1 && backdrop->data.dither == 0 &&
           !backdrop->data.tone_mapping;
}

static bool light_sky(const Fogging *fogging, Error *error) {
    const Frame *frame = fogging->drawing->frame;
    Defines defines = pass_defines(frame, "SKY_PASS");
    defines_flag(&defines, "BACKGROUND_SKY", frame->backdrop.type == BACKGROUND_SKY);
    defines_flag(&defines, "BACKGROUND_PANORAMA", frame->backdrop.type == BACKGROUND_PANORAMA);
    return fragment_list_draw(&fogging->drawing->passes->device,
                              &(ListProgram){"sky.frag", defines, true}, &fogging->lit->fragments,
                              (Rows[2]){fogging->rows[1]}, error);
}

static bool fog_fragments(const Fogging *fogging, Error *error) {
    Passes *passes = fogging->drawing->passes;
    const Frame *frame = fogging->drawing->frame;
    const Backdrop *backdrop = &frame->backdrop;
    const Batch *batch = &fogging->lit->batch;
    bool has_layers = batch->has_layers;
    ListProgram fog = {"fog.frag", fog_pass_defines(frame), fog_is_short(frame->fog)};
    fragment_list_bind(&fogging->lit->fragments, SOURCE_IMAGE);
    if (is_plain(backdrop) && !has_layers) {
        defines_flag(&fog.defines, "FINISHED", true);
        return fragment_list_finish(&passes->device, &fog, &passes->finished, fogging->rows, false,
                                    error);
    }
    defines_flag(&fog.defines, "PRECISE", backdrop->precise && frame->fog->is_srgb);
    fragment_list_ensure(&passes->fogged, GL_RGBA32F, batch->capacity);
    if (!fragment_list_draw(&passes->device, &fog, &passes->fogged, fogging->rows, error)) {
        return false;
    }
    ListProgram finish = {"finish.frag", .is_short = !backdrop->precise};
    defines_flag(&finish.defines, "FINISH_PASS", true);
    defines_flag(&finish.defines, "LAYERS", has_layers);
    if (has_layers && frame->world->lobes & LOBE_TRANSMISSION) {
        finish.is_short = false;
        defines_flag(&finish.defines, "TRANSMISSION", true);
        defines_flag(&finish.defines, "REFRACTION", frame->world->any_refracting);
        defines_flag(&finish.defines, "BEHIND_GLASS", fogging->drawing->for_refraction);
        gl.BindImageTexture(PASSAGE_IMAGE, fogging->lit->passages.texture, 0, GL_FALSE, 0,
                            GL_READ_ONLY, GL_RGBA32UI);
    }
    defines_flag(&finish.defines, "PRECISE", backdrop->precise);
    defines_flag(&finish.defines, "LINEAR_OUTPUT", backdrop->linear);
    fragment_list_bind(&passes->fogged, SOURCE_IMAGE);
    return fragment_list_finish(&passes->device, &finish, &passes->finished, fogging->rows,
                                backdrop->precise, error);
}

static bool shares_sky_color(const Drawing *drawing, const Batch *batch) {
    return sky_has_one_color(drawing->frame) && !batch->has_layers;
}

static Rows sky_rows(const Drawing *drawing, const Batch *batch) {
    return last_rows(batch, shares_sky_color(drawing, batch) ? BATCH_BLOCK : batch->sky_count);
}

bool fog_pass(const Drawing *drawing, const LitBatch *lit, Error *error) {
    Fogging fogging = {drawing, lit, {surface_rows(&lit->batch), sky_rows(drawing, &lit->batch)}};
    mapped_buffer_bind(&lit->headers, HEADER_IMAGE);
    return light_sky(&fogging, error) && fog_fragments(&fogging, error);
}

Resolve fog_pass_collect(const Drawing *drawing, const Batch *batch, Image *image) {
    const Backdrop *backdrop = &drawing->frame->backdrop;
    void *colors = memory_resize(NULL, batch->capacity, 4 * sample_size(image->type));
    fragment_list_read(&drawing->passes->finished,
                       (Rows[]){surface_rows(batch), sky_rows(drawing, batch)}, colors);
    return (Resolve){.batch = *batch,
                     .colors = colors,
                     .one_sky_color = shares_sky_color(drawing, batch),
                     .is_linear = backdrop->linear,
                     .has_alpha = backdrop->data.alpha < 1,
                     .picture = image};
}

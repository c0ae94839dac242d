// From a batch's lit fragments to pixels: the sky is lit, every fragment is fogged at its own depth
// and finished, and those that share a pixel are averaged.
#include <stdlib.h>

#include "base/memory.h"
#include "passes/passes.h"
#include "raster/resolve.h"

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

// Plain pictures are finished by the fog's own program. The rest take one more pass, which keeps
// down the number of programs.
static bool is_plain(const Backdrop *backdrop) {
    return !backdrop->precise && backdrop->data.alpha == 1 && backdrop->data.dither == 0 &&
           !backdrop->data.tone_mapping;
}

static bool light_sky(const Fogging *fogging, Error *error) {
    const Frame *frame = fogging->drawing->frame;
    Device *device = &fogging->drawing->passes->device;
    Defines defines = pass_defines(frame, "SKY_PASS");
    defines_flag(&defines, "BACKGROUND_SKY", frame->backdrop.type == BACKGROUND_SKY);
    defines_flag(&defines, "BACKGROUND_PANORAMA", frame->backdrop.type == BACKGROUND_PANORAMA);
    if (!programs_use(&device->programs, "screen.vert", "sky.frag", &defines, error)) {
        return false;
    }
    device_draw_rows(device, &fogging->lit->fragments, BATCH_WIDTH, fogging->rows[1].top,
                     fogging->rows[1].count);
    return true;
}

static bool run(const Fogging *fogging, const char *shader, const Defines *defines,
                const Target *from, Target *to, GLenum format, Error *error) {
    Device *device = &fogging->drawing->passes->device;
    if (!programs_use(&device->programs, "screen.vert", shader, defines, error)) {
        return false;
    }
    int height = (int)(fogging->lit->batch.capacity / BATCH_WIDTH);
    target_ensure(to, target_picture(format, BATCH_WIDTH, MAX(height, to->shape.height)));
    gl.BindImageTexture(SOURCE_IMAGE, from->texture, 0, GL_FALSE, 0, GL_READ_ONLY,
                        from->shape.format);
    for (const Rows *rows = fogging->rows; rows < fogging->rows + 2; rows++) {
        if (rows->count) {
            device_draw_rows(device, to, BATCH_WIDTH, rows->top, rows->count);
        }
    }
    return true;
}

static bool fog_fragments(const Fogging *fogging, bool has_layers, Error *error) {
    Passes *passes = fogging->drawing->passes;
    const Frame *frame = fogging->drawing->frame;
    const Backdrop *backdrop = &frame->backdrop;
    const Target *lit = &fogging->lit->fragments;
    Defines defines = fog_pass_defines(frame);
    if (is_plain(backdrop) && !has_layers) {
        defines_flag(&defines, "FINISHED", true);
        return run(fogging, "fog.frag", &defines, lit, &passes->finished, GL_RGBA8, error);
    }
    defines_flag(&defines, "PRECISE", backdrop->precise && frame->fog->is_srgb);
    Defines finishing = {0};
    defines_flag(&finishing, "FINISH_PASS", true);
    defines_flag(&finishing, "LAYERS", has_layers);
    defines_flag(&finishing, "PRECISE", backdrop->precise);
    defines_flag(&finishing, "LINEAR_OUTPUT", backdrop->linear);
    return run(fogging, "fog.frag", &defines, lit, &passes->fogged, GL_RGBA32F, error) &&
           run(fogging, "finish.frag", &finishing, &passes->fogged, &passes->finished,
               backdrop->precise ? GL_RGBA32F : GL_RGBA8, error);
}

bool fog_pass(const Drawing *drawing, const LitBatch *lit, bool has_layers, Image *image,
              Error *error) {
    const Frame *frame = drawing->frame;
    const Batch *batch = &lit->batch;
    bool one_sky_color = sky_has_one_color(frame) && !has_layers;
    Fogging fogging = {
        drawing,
        lit,
        {surface_rows(batch), last_rows(batch, one_sky_color ? BATCH_BLOCK : batch->sky_count)}};
    mapped_buffer_bind(&lit->headers, HEADER_IMAGE);
    if (!light_sky(&fogging, error) || !fog_fragments(&fogging, has_layers, error)) {
        return false;
    }
    size_t size = 4 * sample_size(image->type);
    char *colors = memory_resize(NULL, batch->capacity, size);
    for (const Rows *rows = fogging.rows; rows < fogging.rows + 2; rows++) {
        gl.ReadPixels(0, rows->top, BATCH_WIDTH, rows->count, GL_RGBA,
                      image->type == SAMPLE_U8 ? GL_UNSIGNED_BYTE : GL_FLOAT,
                      colors + (size_t)rows->top * BATCH_WIDTH * size);
    }
    resolve_batch(&(Resolve){.batch = batch,
                             .colors = colors,
                             .one_sky_color = one_sky_color,
                             .is_linear = frame->backdrop.linear,
                             .has_alpha = frame->backdrop.data.alpha < 1,
                             .picture = image});
    free(colors);
    return true;
}

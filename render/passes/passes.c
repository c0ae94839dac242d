#include "passes/passes.h"

#include "base/clock.h"

enum {
    BAND_SAMPLES = 36000000, // 4K with 4 samples is one band
    KEPT_SAMPLES = 6000000   // in surfaces other than the latest
};

static void fill_target(Target *target, TargetShape shape, GLenum layout, GLenum type,
                        const void *texels, GLuint unit) {
    target_ensure(target, shape);
    gl.TextureSubImage2D(target->texture, 0, 0, 0, shape.width, shape.height, layout, type, texels);
    gl.BindTextureUnit(unit, target->texture);
}

static void set_uniforms(Passes *passes, const Frame *frame) {
    device_set_block(&passes->device, LIGHTING_BINDING, &frame->lighting.data,
                     sizeof(LightingData));
    device_set_block(&passes->device, BACKDROP_BINDING, &frame->backdrop.data,
                     sizeof(BackdropData));
    fog_bind(&passes->fog, &passes->device, frame->fog);
}

static void set_view(const Drawing *drawing) {
    ViewData view = view_data(&drawing->frame->view);
    view.corner.w = (float)drawing->band_top;
    device_set_block(&drawing->passes->device, VIEW_BINDING, &view, sizeof view);
    gl.Viewport(0, -drawing->band_top, drawing->frame->view.width, drawing->frame->view.height);
}

static Image create_image(const Frame *frame, Channel channel, Arena *arena) {
    bool colors = channel == CHANNEL_COLOR || channel == CHANNEL_CLEAR;
    bool vectors = channel == CHANNEL_NORMAL ||
                   (channel == CHANNEL_TRANSMITTANCE && frame->fog->bits & LAYER_TINTED);
    return image_create(frame->view.width, frame->view.height,
                        colors    ? 4
                        : vectors ? 3
                                  : 1,
                        colors && !frame->precise ? SAMPLE_U8 : SAMPLE_F32, arena);
}

// A photo's transmittance is smoothed on the processor, and then takes the place of the fog's own.
static bool draw_refined(const Drawing *drawing, const Coverage *coverage, Image *image,
                         Error *error) {
    const Frame *frame = drawing->frame;
    Image smoothed =
        frame->is_data ? *image : create_image(frame, CHANNEL_TRANSMITTANCE, drawing->arena);
    if (!fog_pass(drawing, coverage, &smoothed, error)) {
        return false;
    }
    photo_refine(drawing->photo, drawing->refine, &smoothed);
    if (frame->is_data) {
        return true;
    }
    bool grey = smoothed.channels == 1;
    fill_target(&drawing->passes->refined,
                target_picture(grey ? GL_R32F : GL_RGBA32F, image->width, image->height, 1),
                grey ? GL_RED : GL_RGB, GL_FLOAT, smoothed.pixels, REFINED_UNIT);
    return fog_pass(drawing, coverage, image, error);
}

static bool draw_band(const Drawing *drawing, Image *image, Error *error) {
    double *seconds = drawing->stats->stage_seconds, start = clock_seconds();
    set_view(drawing);
    if ((drawing->band_top == 0 && !march_pass(drawing, error)) ||
        (!drawing->photo && !surface_pass(drawing, error))) {
        return false;
    }
    Coverage coverage = coverage_create(&drawing->frame->view, TILE_EDGES, drawing->arena);
    if (!drawing->photo) {
        memcpy(coverage.kinds, drawing->passes->surfaces[0].coverage.kinds,
               (size_t)coverage.columns * (size_t)coverage.rows);
    }
    gl.Finish();
    double drawn = clock_seconds();
    seconds[STAGE_DRAW] += drawn - start;
    bool good = blended_pass(drawing, &coverage, error) &&
                (drawing->refine ? draw_refined(drawing, &coverage, image, error)
                                 : fog_pass(drawing, &coverage, image, error));
    seconds[STAGE_FOG] += clock_seconds() - drawn;
    return good;
}

bool passes_draw(Drawing drawing, Image *image, Error *error) {
    const Frame *frame = drawing.frame;
    double start = clock_seconds();
    set_uniforms(drawing.passes, frame);
    bool good = shadow_pass(&drawing, error);
    drawing.stats->stage_seconds[STAGE_DRAW] += clock_seconds() - start;

    *image = create_image(frame, frame->channel, drawing.arena);
    size_t samples = image_area(image) * (size_t)frame->samples *
                     (frame->world->any_blended || frame->precise ? 2 : 1);
    int bands = drawing.photo ? 1 : (int)((samples - 1) / BAND_SAMPLES + 1);
    drawing.band_height =
        bands > 1 ? roundup(howmany(image->height, bands), TILE_SIZE) : image->height;
    drawing.refine = frame->fog->bits ? drawing.refine : NULL;
    for (; good && drawing.band_top < image->height; drawing.band_top += drawing.band_height) {
        good = draw_band(&drawing, image, error);
    }
    return device_check(error) && good;
}

void passes_trim(Passes *passes) {
    size_t samples = 0;
    for (Surfaces *old = passes->surfaces + 1; old < passes->surfaces + KEPT_SURFACES; old++) {
        const TargetShape *shape = &old->color.shape;
        samples +=
            (size_t)shape->width * (size_t)shape->height * (shape->kind == GL_TEXTURE_2D ? 1 : 4);
        if (samples > KEPT_SAMPLES) {
            target_release(&old->color);
            target_release(&old->depth);
            old->identity = (Hash){0};
        }
    }
    cache_trim(passes->details);
    cache_trim(passes->device.uploads);
    cache_trim(passes->device.programs.cache);
}

void passes_destroy(Passes *passes) {
    for (size_t i = 0; i < KEPT_SURFACES; i++) {
        arena_free(&passes->surfaces[i].arena);
    }
    cache_destroy(passes->details);
    device_destroy(&passes->device);
}

// Opaque surfaces go to the targets that the fog pass reads. Blended ones have no place in the
// depth buffer, so they are fogged as they are drawn, into a layer that the fog pass lays on top.
#include "passes/geometry.h"
#include "passes/passes.h"

// Half floats are slow in llvmpipe, and light above white matters only if it is mapped down.
static bool needs_float_layer(const Frame *frame) {
    return frame->precise || !frame->backdrop.keeps_light;
}

static bool draw_world(const Drawing *drawing, const Draws *draws, Error *error) {
    const Frame *frame = drawing->frame;
    bool blended = draws->purpose == DRAW_BLENDED;
    GeometryFeatures features = {.lit = frame->lighting.features};
    defines_add(&features.always, "SAMPLES %d", frame->samples);
    defines_flag(&features.always, "DRAW_FACTS", frame->is_data);
    defines_flag(&features.always, "DRAW_BLENDED", blended);
    defines_flag(&features.always, "WIDE_TEXELS", frame->wide_texels && !blended);
    defines_flag(blended ? &features.always : &features.lit, "ORTHOGRAPHIC",
                 frame->view.orthographic);
    defines_flag(&features.lit, "SHADOWS", frame->surface_shadows);
    if (blended) {
        defines_flag(&features.always, "FLOAT_LAYER", needs_float_layer(frame));
        fog_add_defines(&features.always, frame->fog);
        defines_join(&features.always, &frame->lighting.features);
    } else if (frame->fog->bits & LAYER_DIMS) {
        fog_add_defines(&features.lit, frame->fog);
    }
    return geometry_draw(&drawing->passes->device, draws, &features, drawing->arena, error);
}

// Puts first the surfaces with this identity, or else ones whose memory fits, or else the oldest.
static Surfaces *take_surfaces(Passes *passes, Hash identity, TargetShape shape) {
    size_t taken = 0;
    while (taken + 1 < KEPT_SURFACES && !target_has_shape(&passes->surfaces[taken].color, shape) &&
           !hash_equal(passes->surfaces[taken].identity, identity)) {
        taken++;
    }
    Surfaces surfaces = passes->surfaces[taken];
    memmove(passes->surfaces + 1, passes->surfaces, taken * sizeof surfaces);
    passes->surfaces[0] = surfaces;
    return passes->surfaces;
}

bool surface_pass(const Drawing *drawing, Error *error) {
    Passes *passes = drawing->passes;
    const Frame *frame = drawing->frame;
    Hash identity =
        hash_more(frame->surface_identity, &drawing->band_top, sizeof drawing->band_top);
    TargetShape shape = target_picture(frame->wide_texels ? GL_RG32UI : GL_R32UI, frame->view.width,
                                       drawing->band_height, frame->samples);
    Surfaces *surfaces = take_surfaces(passes, identity, shape);
    drawing->stats->surfaces_reused = hash_equal(surfaces->identity, identity);
    if (drawing->stats->surfaces_reused) {
        return true;
    }
    surfaces->identity = (Hash){0};
    target_ensure(&surfaces->color, shape);
    shape.format = GL_DEPTH_COMPONENT32F;
    target_ensure(&surfaces->depth, shape);
    device_draw_into(&passes->device, &surfaces->color, &surfaces->depth, 0);
    gl.Clear(GL_DEPTH_BUFFER_BIT);
    gl.Flush(); // the clear runs while the draws are planned
    arena_free(&surfaces->arena);
    surfaces->coverage = coverage_create(&frame->view, TILE_EMPTY, &surfaces->arena);
    DrawOptions options = frame->drawing;
    options.coverage = &surfaces->coverage;
    Draws draws = draws_plan(frame->world, &frame->view, &options, passes->details, drawing->arena);
    if (!draw_world(drawing, &draws, error)) {
        return false;
    }
    surfaces->identity = identity;
    return true;
}

static bool clear_blended(const Drawing *drawing, const Coverage *coverage, Error *error) {
    Device *device = &drawing->passes->device;
    Rectangles rectangles =
        coverage_rectangles(coverage, TILE_BLENDED, TILE_BLENDED, drawing->arena);
    Defines features = {0};
    defines_add(&features, "SAMPLES %d", drawing->frame->samples);
    defines_flag(&features, "FLOAT_LAYER", needs_float_layer(drawing->frame));
    device_draw_into(device, &drawing->passes->blended, NULL, 0);
    if (!programs_use(&device->programs, "screen.vert", "clear.frag", &features, error)) {
        return false;
    }
    device_draw_rectangles(device, rectangles.items, rectangles.count);
    return true;
}

bool blended_pass(const Drawing *drawing, Coverage *coverage, Error *error) {
    Passes *passes = drawing->passes;
    const Frame *frame = drawing->frame;
    if (frame->is_data || !frame->world->any_blended) {
        return true;
    }
    DrawOptions options = frame->drawing;
    options.purpose = DRAW_BLENDED;
    options.coverage = coverage;
    Draws draws = draws_plan(frame->world, &frame->view, &options, passes->details, drawing->arena);
    target_ensure(&passes->blended,
                  target_picture(needs_float_layer(frame) ? GL_RGBA32F : GL_RGBA16,
                                 frame->view.width, drawing->band_height, frame->samples));
    if (!clear_blended(drawing, coverage, error)) {
        return false;
    }
    device_draw_into(&passes->device, &passes->blended, &passes->surfaces[0].depth, 0);
    gl.Enable(GL_BLEND);
    gl.DepthMask(GL_FALSE);
    bool good = draw_world(drawing, &draws, error);
    gl.DepthMask(GL_TRUE);
    gl.Disable(GL_BLEND);
    gl.BindTextureUnit(BLENDED_UNIT, passes->blended.texture);
    return good;
}

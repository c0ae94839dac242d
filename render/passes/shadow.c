#include "passes/geometry.h"
#include "passes/passes.h"

static bool draw_level(const Drawing *drawing, size_t level, Error *error) {
    Passes *passes = drawing->passes;
    const Frame *frame = drawing->frame;
    const View *view = &frame->shadows.levels[level];
    DrawOptions options = {.purpose = DRAW_SHADOW, .full_detail = frame->drawing.full_detail};
    Draws draws = draws_plan(frame->world, view, &options, passes->details, drawing->arena);
    ViewData data = view_data(view);
    device_set_block(&passes->device, VIEW_BINDING, &data, sizeof data);
    device_draw_into(&passes->device, NULL, &passes->shadow_maps, (int)level);
    gl.Viewport(0, 0, view->width, view->height);
    gl.Clear(GL_DEPTH_BUFFER_BIT);
    GeometryFeatures features = {0};
    defines_flag(&features.always, "DRAW_SHADOW", true);
    return geometry_draw(&passes->device, &draws, &features, drawing->arena, error);
}

bool shadow_pass(const Drawing *drawing, Error *error) {
    Passes *passes = drawing->passes;
    const Shadows *shadows = &drawing->frame->shadows;
    if (!shadows->count) {
        return true;
    }
    int size = shadows->levels[0].width;
    TargetShape shape = {GL_TEXTURE_2D_ARRAY, GL_DEPTH_COMPONENT32F, size, size, SHADOW_LEVELS};
    if (target_ensure(&passes->shadow_maps, shape)) {
        gl.TextureParameteri(passes->shadow_maps.texture, GL_TEXTURE_COMPARE_MODE,
                             GL_COMPARE_REF_TO_TEXTURE);
        gl.TextureParameteri(passes->shadow_maps.texture, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
        memset(passes->shadow_identities, 0, sizeof passes->shadow_identities);
    }
    // The floor may reach past the maps' depth range, and must still cast its shadow.
    gl.Enable(GL_DEPTH_CLAMP);
    bool good = true;
    for (size_t level = 0; good && level < shadows->count; level++) {
        if (!hash_equal(passes->shadow_identities[level], shadows->identities[level])) {
            good = draw_level(drawing, level, error);
            passes->shadow_identities[level] = good ? shadows->identities[level] : (Hash){0};
        }
    }
    gl.Disable(GL_DEPTH_CLAMP);
    gl.BindTextureUnit(SHADOW_UNIT, passes->shadow_maps.texture);
    return good;
}

#include "passes/passes.h"

static void prepare_table(Target *table, TargetShape shape, GLuint image_unit, GLuint unit) {
    target_ensure(table, shape);
    gl.BindImageTexture(image_unit, table->texture, 0, GL_TRUE, 0, GL_WRITE_ONLY, shape.format);
    gl.BindTextureUnit(unit, table->texture);
}

bool march_pass(const Drawing *drawing, Error *error) {
    enum { GROUP_WIDTH = 8 }; // as in march.comp
    Passes *passes = drawing->passes;
    const Frame *frame = drawing->frame;
    const FogPlan *fog = frame->fog;
    if (!(fog->bits & LAYER_MARCHED) || frame->is_data) {
        return true;
    }
    Defines features = {0};
    fog_add_defines(&features, fog);
    defines_flag(&features, "ORTHOGRAPHIC", frame->view.orthographic);
    defines_flag(&features, "SHADOWS", fog->bits & LAYER_SHAFTS && frame->shadows.count);
    if (!programs_use(&passes->device.programs, NULL, "march.comp", &features, error)) {
        return false;
    }
    int groups = ((int)fog->data.grid.x + GROUP_WIDTH - 1) / GROUP_WIDTH;
    TargetShape shape = {GL_TEXTURE_3D, GL_RGBA32F, (int)fog->data.grid.z + 2, groups * GROUP_WIDTH,
                         (int)fog->data.grid.y};
    prepare_table(&passes->fog.marched_depths, shape, MARCHED_DEPTH_IMAGE, MARCHED_DEPTH_UNIT);
    if (!fog->one_layer) {
        prepare_table(&passes->fog.marched_colors, shape, MARCHED_COLOR_IMAGE, MARCHED_COLOR_UNIT);
    }
    // Slices are far longer than texels, so filtering the shadow maps would buy nothing.
    gl.BindSampler(SHADOW_UNIT, passes->device.unfiltered_shadows);
    gl.DispatchCompute((GLuint)groups, (GLuint)shape.depth, 1);
    gl.BindSampler(SHADOW_UNIT, 0);
    gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    return true;
}

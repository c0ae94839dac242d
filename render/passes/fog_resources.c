#include "passes/fog_resources.h"

#include <stdio.h>

void fog_add_defines(Defines *defines, const FogPlan *plan) {
    if (!plan->bits) {
        return;
    }
    char layers[LAYER_SLOTS * 32] = "";
    for (int i = 0, length = 0; i < plan->layer_count; i++) {
        length += snprintf(layers + length, sizeof layers - (size_t)length, " DO(%d, %d, a, b)", i,
                           plan->layer_bits[i]);
    }
    defines_add(defines, "FOG_FEATURES %d", plan->bits);
    defines_add(defines, "VOLUME_FEATURES %d", plan->volume_bits);
    defines_add(defines, "EACH_LAYER(DO, a, b)%s", layers);
    defines_flag(defines, "ONE_LAYER", plan->one_layer);
    defines_flag(defines, "SPECTRAL", plan->bits & (LAYER_TINTED | LAYER_INSCATTERING));
    defines_flag(defines, "MIX_IN_SRGB", plan->is_srgb);
}

static void fill(Target *target, TargetShape shape, GLenum layout, GLenum type, const void *texels,
                 GLuint unit) {
    target_ensure(target, shape);
    gl.TextureSubImage2D(target->texture, 0, 0, 0, shape.width, shape.height, layout, type, texels);
    gl.BindTextureUnit(unit, target->texture);
}

void fog_bind(FogResources *resources, const Device *device, const FogPlan *plan) {
    device_set_block(device, FOG_BINDING, &plan->data, sizeof(FogData));
    if (plan->has_volumes) {
        fill(&resources->volumes,
             target_picture(GL_RGBA32F, sizeof(LayerData) / sizeof(vec4), VOLUME_SLOTS + 1, 1),
             GL_RGBA, GL_FLOAT, plan->volumes, VOLUMES_UNIT);
        fill(&resources->volume_tiles,
             target_picture(GL_RG32UI, plan->tile_columns, plan->tile_rows, 1), GL_RG_INTEGER,
             GL_UNSIGNED_INT, plan->tiles, VOLUME_TILES_UNIT);
    }
}

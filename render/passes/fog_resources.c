#include "passes/fog_resources.h"

#include <stdio.h>

#include "base/memory.h"

// Names the planes of the froxel grid in `defines`, which may be NULL, and counts them.
static int add_planes(Defines *defines, const FogPlan *plan) {
    const struct {
        const char *name;
        bool needed;
    } planes[] = {
        {"APPEARANCE", true},
        {"HETEROGENEOUS", plan->bits & LAYER_HETEROGENEOUS},
        {"COLOR", plan->is_painted && (!plan->one_layer || plan->bits & LAYER_SHAFTS)},
        {"GLOW", plan->bits & (LAYER_SCATTERS | LAYER_MARCHED_GLOW)},
        {"SPECTRAL", plan->is_spectral},
        {"PEAK", plan->lighting.multiple},
    };
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        if (planes[i].needed && defines) {
            defines_add(defines, "%s_PLANE %d", planes[i].name, count);
        }
        count += planes[i].needed;
    }
    return count;
}

int fog_froxel_planes(const FogPlan *plan) {
    return add_planes(NULL, plan);
}

// A bit for each lobe of lib/fog/scattering.glsl that some layer adds to.
static int lobes_of(const FogPlan *plan) {
    enum { OPEN = 1, VOLUME = 2, PAINTED = 4 };
    int lobes = (plan->volume_bits & LAYER_SCATTERS ? VOLUME : 0) |
                (plan->bits & LAYER_MARCHED_GLOW ? PAINTED : 0);
    for (int i = 0; i < plan->layer_count; i++) {
        int bits = plan->data.layers[i].bits;
        lobes |= !(bits & LAYER_SCATTERS) ? 0 : bits & LAYER_VOLUME ? VOLUME : OPEN;
    }
    return lobes;
}

static void add_march_defines(Defines *defines, const FogPlan *plan) {
    const FogLighting *lighting = &plan->lighting;
    add_planes(defines, plan);
    defines_add(defines, "FOG_LOBES %d", lobes_of(plan));
    defines_flag(defines, "FOG_SUNS", lighting->by_suns);
    defines_flag(defines, "FURTHER_FOG_SUNS", lighting->by_suns && plan->data.sun_count > 1);
    defines_flag(defines, "FOG_LAMPS", lighting->by_lamps);
    defines_flag(defines, "ONE_FOG_LAMP",
                 lighting->by_lamps && plan->data.light_count == plan->data.sun_count + 1);
    defines_flag(defines, "FOG_PANORAMA", lighting->by_panorama);
    defines_flag(defines, "FOG_IN_STUDIO", lighting->by_studio);
    defines_flag(defines, "MULTIPLE_SCATTERING", lighting->multiple);
    defines_flag(defines, "BLURRED_SPOTS", lighting->blurs_spots);
    defines_flag(defines, "SKYLIGHT", lighting->skylight);
    defines_flag(defines, "DEEP_SHADOWS", lighting->deep_shadows > 0);
}

void fog_add_defines(Defines *defines, const FogPlan *plan) {
    if (!plan->bits) {
        return;
    }
    char layers[LAYER_SLOTS * 32] = "";
    for (int i = 0, length = 0; i < plan->layer_count; i++) {
        length += snprintf(layers + length, sizeof layers - (size_t)length, " DO(%d, %d, a, b)", i,
                           plan->data.layers[i].bits);
    }
    defines_add(defines, "FOG_FEATURES %d", plan->bits);
    defines_add(defines, "VOLUME_FEATURES %d", plan->volume_bits);
    defines_add(defines, "EACH_LAYER(DO, a, b)%s", layers);
    defines_flag(defines, "FOG_READS_LIGHTS", plan->bits & (LAYER_GLOW | LAYER_MARCHED));
    defines_flag(defines, "ONE_LAYER", plan->one_layer);
    defines_flag(defines, "SPECTRAL", plan->is_spectral);
    defines_flag(defines, "MIX_IN_SRGB", plan->is_srgb);
    if (plan->bits & LAYER_MARCHED) {
        add_march_defines(defines, plan);
    }
}

void fog_add_shadow_defines(Defines *defines, const FogPlan *plan, const Shadows *shadows) {
    defines_flag(defines, "SUN_SHADOWS",
                 plan->bits & (LAYER_SHAFTS | LAYER_SCATTERS) && shadows->of_suns.count);
    defines_flag(defines, "FIRST_SUN_CASTS", plan->lighting.by_suns && shadows->first_sun_casts);
    defines_flag(defines, "FURTHER_SUN_SHADOWS",
                 plan->lighting.by_suns && shadows->further_suns_cast);
    defines_flag(defines, "LAMP_SHADOWS", plan->lighting.by_lamps && shadows->of_lamps.count);
}

static void set_block(GLuint *buffer, GLuint binding, const void *data, size_t size) {
    if (!*buffer) {
        gl.CreateBuffers(1, buffer);
    }
    gl.NamedBufferData(*buffer, (GLsizeiptr)size, data, GL_STREAM_DRAW);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, binding, *buffer);
}

void fog_bind(FogResources *resources, const Device *device, const FogPlan *plan) {
    device_set_block(device, FOG_BINDING, &plan->data, sizeof plan->data);
    if (plan->lighting.deep_shadows || !resources->light_volumes) {
        set_block(&resources->light_volumes, LIGHT_VOLUMES_BINDING, &plan->lighting.volumes,
                  sizeof plan->lighting.volumes);
    }
    if (plan->volume_count || !resources->volumes) {
        set_block(&resources->volumes, VOLUMES_BINDING, plan->volumes, sizeof plan->volumes);
    }
    if (plan->volume_count) {
        Target *tiles = &resources->volume_tiles;
        target_ensure(
            tiles, (TargetShape){GL_TEXTURE_2D, GL_RG32UI, plan->tile_columns, plan->tile_rows, 1});
        gl.TextureSubImage2D(tiles->texture, 0, 0, 0, plan->tile_columns, plan->tile_rows,
                             GL_RG_INTEGER, GL_UNSIGNED_INT, plan->tiles);
        gl.BindTextureUnit(VOLUME_TILES_UNIT, tiles->texture);
    }
}

void fog_release(FogResources *resources) {
    Target *targets[] = {
        &resources->volume_tiles, &resources->froxels,      &resources->smooth_slices,
        &resources->smooth_cells, &resources->deep_shadows, &resources->lattice,
        &resources->diffusion,    &resources->grids.cells,  &resources->grids.gaps,
        &resources->radiances,    &resources->faces};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        target_release(targets[i]);
    }
    resources->grids = (FogGrids){0};
}

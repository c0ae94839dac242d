#include "frame/fog_layer.h"

#include "world/world.h"

_Static_assert(1 << FOG_RAMP == LAYER_RAMP && 1 << FOG_VOLUME == LAYER_BOX, "modes are bits");

static int when(bool condition, int bits) {
    return condition ? bits : 0;
}

static int mode_bits(const FogLayer *layer) {
    if (layer->mode == FOG_VOLUME && layer->shape == SHAPE_SPHERE) {
        return LAYER_SPHERE;
    }
    if (layer->mode == FOG_VOLUME && layer->softness > 1e-5) {
        return LAYER_SOFT_BOX;
    }
    return 1 << layer->mode |
           when(layer->mode == FOG_HEIGHT && layer->constant_below, LAYER_CONSTANT_BELOW);
}

static int light_bits(const FogLayer *layer, const LayerSetting *setting) {
    if (layer->scattering) {
        return LAYER_SCATTERS | when(layer->scattering->dim, LAYER_DIMS);
    }
    int bits = when(!isnan(layer->inscattering.x), LAYER_INSCATTERING);
    if (layer->sun) {
        bits |= (layer->sun->phase == PHASE_POWER ? LAYER_SUN_POWER : LAYER_SUN_PHYSICAL) |
                when(!isnan(layer->sun->start_distance), LAYER_SUN_START) |
                when(layer->sun->shafts, LAYER_SHAFTS);
    }
    if (layer->lamps && setting->has_lamps) {
        bits |= (setting->marches_glow ? LAYER_MARCHED_GLOW : LAYER_GLOW) |
                when(layer->lamps->dim, LAYER_DIMS);
    }
    return bits;
}

static int layer_bits(const FogLayer *layer, const LayerSetting *setting) {
    Vec3 tint = layer->extinction;
    int bits = mode_bits(layer) | light_bits(layer, setting) |
               when(layer->curve != 1, LAYER_CURVE) |
               when(layer->start_rule == FOG_START_SCALE, LAYER_START_SCALES) |
               when(tint.x != 1 || tint.y != 1 || tint.z != 1, LAYER_TINTED) |
               when(layer->pool, LAYER_POOL) | when(layer->grid, LAYER_GRID);
    if (layer->noise) {
        bits |= layer->noise->kind == NOISE_3D ? LAYER_3D_NOISE : LAYER_SURFACE_NOISE;
    }
    return bits;
}

static void pack_profile(LayerData *data, const FogLayer *layer, Vec3 eye) {
    if (layer->mode == FOG_HEIGHT) {
        data->height = (float)(eye.y - layer->base);
        data->falloff = (float)layer->falloff;
    } else if (layer->mode == FOG_GROUND || layer->mode == FOG_RAMP) {
        data->height = (float)(eye.y - layer->bottom);
        data->thickness = (float)greater(layer->top - layer->bottom, 1e-9);
    } else if (layer->mode == FOG_VOLUME) {
        Transform placed =
            transform_place(vec3_sub(layer->placement.position, eye), layer->placement.rotation,
                            vec3_scale(layer->placement.scale, 0.5));
        Transform to_volume = transform_inverse(&placed);
        pack_rows(data->to_volume, &to_volume);
        data->softness = (float)layer->softness;
    } else {
        data->start = (float)layer->start;
        data->inverse_range = (float)(1 / greater(layer->end - layer->start, 1e-9));
        data->planar = layer->distance == FOG_DISTANCE_PLANAR ? 1.0F : 0.0F;
    }
}

// The lattice repeats every 1024 cells, so the camera's place in it fits a float anywhere.
static void pack_noise(LayerData *data, const FogNoise *noise, const LayerSetting *setting) {
    Vec3 place = vec3_scale(vec3_sub(setting->eye, vec3_scale(noise->wind, setting->time)),
                            1 / noise->scale);
    double amplitudes = 2 - ldexp(2, -noise->octaves);
    data->noise_origin = pack_vec3(
        (Vec3){remainder(place.x, 1024), remainder(place.y, 1024), remainder(place.z, 1024)});
    data->noise_frequency = (float)(1 / noise->scale);
    data->noise_gain = (float)(2 * noise->strength / amplitudes);
    data->noise_octaves = (float)noise->octaves;
    data->noise_seed = (int)((uint32_t)noise->seed * 0x9e3779b9U);
}

static float distance_or(double distance, double unset) {
    return (float)(distance < ENDLESS ? distance : unset);
}

static void pack_light(LayerData *data, const FogLayer *layer, const LayerSetting *setting) {
    if (layer->scattering) {
        data->albedo = pack_vec3(layer->scattering->albedo);
        data->anisotropy = (float)layer->scattering->anisotropy;
        data->ambient = (float)layer->scattering->ambient;
        return;
    }
    // In the mixing space, unless the shader has light to add first.
    Color color = color_scale(layer->color, layer->brightness);
    if (layer->space == FOG_SPACE_SRGB && !(data->bits & LAYER_LIT)) {
        color = (Color){linear_to_srgb(color.r), linear_to_srgb(color.g), linear_to_srgb(color.b)};
    }
    data->color = pack_rgb(color);
    data->inscattering =
        pack_vec3(isnan(layer->inscattering.x) ? layer->extinction : layer->inscattering);
    const FogSun *sun = layer->sun;
    if (sun) {
        data->sunlight =
            pack_rgb(color_scale(color_multiply(sun->color, setting->sunlight), sun->strength));
        data->sun_shape = (float)(sun->phase == PHASE_POWER ? sun->exponent : sun->anisotropy);
        data->sun_start_distance = distance_or(sun->start_distance, 0);
    }
    if (layer->lamps) {
        data->albedo = pack_vec3(vec3_scale((Vec3){1, 1, 1}, layer->lamps->strength));
        data->anisotropy = (float)layer->lamps->anisotropy;
    }
}

PackedLayer layer_pack(const FogLayer *layer, const GridPlace *grid, const LayerSetting *setting) {
    bool on_background = !setting->transparent || layer->mode == FOG_VOLUME;
    LayerData data = {.bits = layer_bits(layer, setting),
                      .density = (float)layer->density,
                      .start_distance = (float)layer->start_distance,
                      .end_distance = distance_or(layer->end_distance, ENDLESS),
                      .cutoff_distance = distance_or(layer->cutoff_distance, 2 * ENDLESS),
                      .sky_distance = distance_or(layer->sky_distance, ENDLESS),
                      .opacity = (float)layer->opacity,
                      .max_opacity = (float)layer->max_opacity,
                      .sky = (float)(on_background ? layer->sky : 0),
                      .curve = (float)layer->curve,
                      .extinction = pack_vec3(layer->extinction)};
    pack_profile(&data, layer, setting->eye);
    pack_light(&data, layer, setting);
    if (layer->pool) {
        data.pool_height = (float)(setting->eye.y - layer->pool->height);
        data.pool_density = (float)layer->pool->density;
    }
    if (layer->noise) {
        pack_noise(&data, layer->noise, setting);
    }
    if (grid) {
        data.grid_size = pack_vec3(grid->size);
        data.grid_offset = (float)grid->offset;
    }
    return (PackedLayer){data, layer, grid};
}

bool layer_is_shaped(const LayerData *data) {
    return !(data->bits & LAYER_SCATTERS) || data->opacity < 1 || data->max_opacity < 1 ||
           (data->sky > 0 && data->sky < 1) || data->bits & LAYER_CURVE;
}

Bounds volume_bounds(const FogLayer *volume) {
    Transform placed = transform_of(&volume->placement);
    return bounds_transform(&UNIT_CUBE, &placed);
}

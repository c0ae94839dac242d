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

int layer_features(const FogLayer *layer, const LayerSetting *setting) {
    Vec3 tint = layer->extinction;
    int bits = mode_bits(layer) | when(layer->curve != 1, LAYER_CURVE) |
               when(layer->start_rule == FOG_START_SCALE, LAYER_START_SCALES) |
               when(tint.x != 1 || tint.y != 1 || tint.z != 1, LAYER_TINTED) |
               when(!isnan(layer->inscattering.x), LAYER_INSCATTERING) |
               when(layer->pool, LAYER_POOL);
    if (layer->noise) {
        bits |= layer->noise->kind == NOISE_3D ? LAYER_3D_NOISE : LAYER_SURFACE_NOISE;
    }
    if (layer->sun) {
        bits |= (layer->sun->phase == PHASE_POWER ? LAYER_SUN_POWER : LAYER_SUN_PHYSICAL) |
                when(!isnan(layer->sun->start_distance), LAYER_SUN_START) |
                when(layer->sun->shafts, LAYER_SHAFTS);
    }
    if (layer->lamps && setting->has_lamps) {
        bits |= LAYER_GLOW | when(layer->lamps->dim, LAYER_DIMS);
    }
    return bits;
}

static vec4 profile_of(const FogLayer *layer, const LayerSetting *setting) {
    switch (layer->mode) {
    case FOG_HEIGHT:
        return pack_numbers(setting->eye.y - layer->base, layer->falloff, 0, 0);
    case FOG_GROUND:
    case FOG_RAMP:
        return pack_numbers(setting->eye.y - layer->bottom,
                            greater(layer->top - layer->bottom, 1e-9), 0, 0);
    case FOG_VOLUME:
        return pack_numbers(layer->softness, 0, 0, layer_features(layer, setting));
    default:
        return pack_numbers(layer->start, 1 / greater(layer->end - layer->start, 1e-9),
                            layer->distance == FOG_DISTANCE_PLANAR, 0);
    }
}

// The lattice repeats every 1024 cells, so the camera's place in it fits a float anywhere.
static void pack_noise(LayerData *data, const FogNoise *noise, const LayerSetting *setting) {
    Vec3 place = vec3_scale(vec3_sub(setting->eye, vec3_scale(noise->wind, setting->time)),
                            1 / noise->scale);
    uint32_t seed = (uint32_t)noise->seed * 0x9e3779b9U;
    double amplitudes = 2 - ldexp(2, -noise->octaves);
    data->noise_origin = pack_numbers(remainder(place.x, 1024), remainder(place.y, 1024),
                                      remainder(place.z, 1024), 1 / noise->scale);
    data->noise =
        pack_numbers(2 * noise->strength / amplitudes, noise->octaves, seed >> 16, seed & 0xffff);
}

// In the mixing space, unless the shader has light to add first.
static Color color_of(const FogLayer *layer, const LayerSetting *setting) {
    Color color = color_scale(layer->color, layer->brightness);
    if (layer->space == FOG_SPACE_LINEAR || layer_features(layer, setting) & LAYER_LIT) {
        return color;
    }
    return (Color){linear_to_srgb(color.r), linear_to_srgb(color.g), linear_to_srgb(color.b)};
}

static double distance_or(double distance, double unset) {
    return distance < ENDLESS ? distance : unset;
}

LayerData layer_data(const FogLayer *layer, const LayerSetting *setting) {
    bool on_background = !setting->transparent || layer->mode == FOG_VOLUME;
    LayerData data = {
        .color = pack_color(color_of(layer, setting), layer->density),
        .profile = profile_of(layer, setting),
        .distances = pack_numbers(layer->start_distance, distance_or(layer->end_distance, ENDLESS),
                                  distance_or(layer->cutoff_distance, 2 * ENDLESS),
                                  distance_or(layer->sky_distance, ENDLESS)),
        .shaping = pack_numbers(layer->opacity, layer->max_opacity, on_background ? layer->sky : 0,
                                layer->curve),
        .extinction = pack_vector(layer->extinction, layer->lamps ? layer->lamps->strength : 0),
        .inscattering =
            pack_vector(isnan(layer->inscattering.x) ? layer->extinction : layer->inscattering,
                        layer->lamps ? layer->lamps->anisotropy : 0)};
    const FogSun *sun = layer->sun;
    if (sun) {
        data.sun =
            pack_color(color_scale(color_multiply(sun->color, setting->sunlight), sun->strength),
                       sun->phase == PHASE_POWER ? sun->exponent : sun->anisotropy);
        data.extras.x = (float)distance_or(sun->start_distance, 0);
    }
    if (layer->pool) {
        data.extras.y = (float)(setting->eye.y - layer->pool->height);
        data.extras.z = (float)layer->pool->density;
    }
    if (layer->noise) {
        pack_noise(&data, layer->noise, setting);
    }
    if (layer->mode == FOG_VOLUME) {
        Transform placed =
            transform_place(vec3_sub(layer->placement.position, setting->eye),
                            layer->placement.rotation, vec3_scale(layer->placement.scale, 0.5));
        Transform to_volume = transform_inverse(&placed);
        pack_rows(data.to_volume, &to_volume);
    }
    return data;
}

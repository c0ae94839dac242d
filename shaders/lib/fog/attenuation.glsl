// What fog takes from light on its way from a sun or a lamp. Even layers have closed forms. What
// noise and grids change about that is in a deep shadow map for each light (Lokovic and Veach
// 2000).
#include "lib/fog/media.glsl"

layout(binding = DEEP_SHADOWS_UNIT) uniform sampler3D deep_shadows;

// Optical depths: all of it, and the part that only scatters light into the forward peak.
struct Attenuation {
    Spectrum depth, peak;
};

const Attenuation NO_ATTENUATION = Attenuation(Spectrum(0), Spectrum(0));

// The share of scattered light that the δ-Eddington approximation counts as going straight on
// (Joseph, Wiscombe and Weinman 1976).
float peak_share(float g) {
#ifdef MULTIPLE_SCATTERING
    return square(max(g, 0.0));
#else
    return 0.0;
#endif
}

// An `exp` layer has no outside, so the sun and the sky are taken to be as bright as they arrive.
bool dims(Medium m, bool from_afar) {
    return HAS(m, LAYER_DIMS) && (!from_afar || (HAS(m, LAYER_SCATTERS) && !HAS(m, LAYER_EXP)));
}

struct LightPath {
    vec3 origin, direction;
    float t_max;
    bool from_afar;
    Attenuation sum;
};

void add_closed_form(inout Medium m, inout LightPath path) {
    if (dims(m, path.from_afar) && !HAS(m, LAYER_GRID)) {
        float bare = line_optical_depth(m, path.origin, path.direction, 0.0, path.t_max);
        Spectrum depth = extinction_of(m) * min(bare, 1e4);
        path.sum.depth += depth;
        if (HAS(m, LAYER_SCATTERS)) {
            path.sum.peak += depth * Spectrum(m.layer.albedo) * peak_share(m.layer.anisotropy);
        }
    }
}

Attenuation even_attenuation(vec3 origin, vec3 direction, float t_max, bool from_afar) {
    LightPath path = LightPath(origin, direction, t_max, from_afar, NO_ATTENUATION);
    EACH_DIMMING_MEDIUM(add_closed_form, path)
    return path.sum;
}

// `place` runs from 0 to 1 across the map and along the light.
Attenuation with_deep_shadow(Attenuation even, int light, vec3 place) {
#ifdef DEEP_SHADOWS
    vec3 texel = saturate(place) * (light_volumes.size - 1) + 0.5;
    texel.x += light * light_volumes.size;
    float bare = textureLod(deep_shadows, texel.yzx / textureSize(deep_shadows, 0), 0.0).r;
    bare = place.xy == saturate(place.xy) ? bare : 0.0;
    Spectrum depth = max(Spectrum(light_volumes.extinction) * bare, -even.depth);
    Spectrum peak = depth * Spectrum(light_volumes.albedo) * peak_share(light_volumes.anisotropy);
    even.depth += depth;
    even.peak = clamp(even.peak + peak, Spectrum(0), even.depth);
#endif
    return even;
}

Attenuation sun_attenuation(int sun, vec3 towards, vec3 point) {
    return with_deep_shadow(even_attenuation(point, towards, ENDLESS, true), sun,
                            by_rows(light_volumes.maps[sun].to_map, vec4(point, 1)));
}

// A lamp's map is in Lambert's azimuthal projection, which can hold the whole sphere.
Attenuation lamp_attenuation(int index, LightData lamp, vec3 away, float distance) {
    DeepShadowData map = light_volumes.maps[index];
    vec3 d = by_rows(map.to_map, vec4(away, 0));
    vec2 across = d.xy * inversesqrt(max(2 + 2 * d.z, 1e-9)) / map.spread;
    return with_deep_shadow(even_attenuation(lamp.position.xyz, away, distance, false), index,
                            vec3(0.5 + 0.5 * across, (distance - map.near) / map.depth));
}

// The share of a lamp's light that is left after `distance` metres towards `away`.
Spectrum lamp_dimming(int index, LightData lamp, vec3 away, float distance) {
    return ANY(LAYER_DIMS) ? exp(-lamp_attenuation(index, lamp, away, distance).depth)
                           : Spectrum(1);
}

// The share of a sun's light that reaches a point.
Spectrum sun_dimming(int sun, vec3 towards, vec3 point) {
    return ANY(LAYER_SCATTERS) ? exp(-sun_attenuation(sun, towards, point).depth) : Spectrum(1);
}

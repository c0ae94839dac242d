// From a sample's depth and colour, through the fog, to the finished pixel.
#include "lib/fog.glsl"
#include "lib/sky.glsl"
#include "lib/source.glsl"
#include "lib/tone.glsl"

layout(binding = REFINED_UNIT) uniform sampler2D refined_transmittance;

// Premultiplied. `blended` lies in front of the surface.
vec4 seen(vec2 place, float depth, vec3 surface, bool clear, vec4 blended) {
    Ray ray = ray_through(place);
    Haze haze = haze_along(ray, surface_distance(ray, depth));
#ifdef REFINED
    haze.transmittance = Spectrum(texelFetch(refined_transmittance, HERE, 0).rgb);
#endif
    if (is_background(depth)) {
        surface = background_color(ray.direction);
    }
    vec4 light = vec4(clear ? surface : through_haze(haze, surface), 1);
#ifdef TRANSPARENT
    if (is_background(depth)) {
        float opacity = 1 - mean(haze.transmittance);
        light = vec4(from_mixing_space(haze.color) * (1 - haze.transmittance) + haze.glow, opacity);
    }
#endif
#ifdef BLENDED
    light = blended + light * (1 - blended.a);
#endif
#ifdef TRANSPARENT
    return vec4(tone_mapped(light.rgb / max(light.a, 1e-9)), 1) * light.a;
#else
    return vec4(tone_mapped(light.rgb), 1);
#endif
}

// As sRGB with straight alpha.
vec4 encoded(vec4 light) {
#if defined(ALL_IN_SRGB)
    return vec4(light.rgb, surface_color().a);
#elif defined(TRANSPARENT)
    return vec4(to_srgb(light.rgb / max(light.a, 1e-9)), light.a);
#else
    return vec4(to_srgb(light.rgb), surface_color().a);
#endif
}

// The fog pass: from each sample's depth to its position, through the fog, to the finished pixel.
#define SCREEN_STAGE
#define VARYING in
#include "lib/blocks.glsl"
#include "lib/fog.glsl"
#include "lib/sky.glsl"
#include "lib/source.glsl"
#include "lib/tone.glsl"

layout(binding = BLENDED_UNIT) uniform SAMPLER blended_surfaces; // premultiplied, already fogged
layout(binding = REFINED_UNIT) uniform sampler2D refined_transmittance;

out vec4 pixel;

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

vec4 blended_at(int index) { return texelFetch(blended_surfaces, HERE, index); }

#if SAMPLES > 1
// Each sample is fogged at its own depth before they are averaged, or edges would get fringes.
// Samples at one depth share the work, so most pixels take one turn of the loop and edges two.
vec4 resolved() {
    vec4 depths = vec4(stored_depth(0), stored_depth(1), stored_depth(2), stored_depth(3));
    mat4 colors = mat4(surface_color(0), surface_color(1), surface_color(2), surface_color(3));
    mat4 blended = mat4(blended_at(0), blended_at(1), blended_at(2), blended_at(3));
    bvec4 clear = bvec4(stays_clear(0), stays_clear(1), stays_clear(2), stays_clear(3));
    vec4 left = depths, sum = vec4(0);
    float nearest = max(largest(left.xyz), left.w);
    do {
        vec4 group = step(same_surface_limit(nearest), left);
        bool any_fogged = dot(group, vec4(not(clear))) > 0;
#ifdef WIDE_TEXELS
        group *= any_fogged ? vec4(not(clear)) : vec4(1);
#else
        any_fogged = true;
#endif
        float count = dot(group, vec4(1));
        vec4 share = group / count;
        vec2 place = THIS_PIXEL + vec2(dot(share, SAMPLE_X), dot(share, SAMPLE_Y));
        vec3 surface = (colors * share).rgb;
        sum += count * seen(place, dot(share, depths), surface, !any_fogged, blended * share);
        left = mix(left, vec4(-1), greaterThan(group, vec4(0)));
        nearest = max(largest(left.xyz), left.w);
    } while (nearest >= 0);
    return 0.25 * sum;
}
#else
vec4 resolved() {
    return seen(THIS_PIXEL, stored_depth(0), surface_color(0).rgb, stays_clear(0), blended_at(0));
}
#endif

void main() {
    vec4 light = resolved();
#ifdef TRANSPARENT
    pixel = vec4(to_srgb(light.rgb / max(light.a, 1e-9)), light.a);
#else
    pixel = vec4(to_srgb(light.rgb), surface_color(0).a);
#endif
#ifdef DITHER
    // The R2 sequence, kept within half a level so that exact colours stay exact.
    pixel.rgb += (fract(dot(THIS_PIXEL, vec2(0.75487767, 0.56984029))) - 0.5) * (0.98 / 255);
#endif
}

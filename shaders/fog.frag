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

#if SAMPLES > 1 && !defined(NO_EDGES)
// Unlike max(), this compiles to no test for NaN. Depths are never negative.
int greatest(ivec4 bits) { return max(max(bits.x, bits.y), max(bits.z, bits.w)); }

// Each sample is fogged at its own depth before they are averaged, or edges would get fringes.
// Samples at one depth share the work, so most pixels take one turn of the loop and edges two.
vec4 resolved() {
    vec4 depths = vec4(stored_depth(0), stored_depth(1), stored_depth(2), stored_depth(3));
    mat4 blended = mat4(blended_at(0), blended_at(1), blended_at(2), blended_at(3));
    uvec4 first = uvec4(stored_texel(0), stored_texel(1)), last = uvec4(stored_texel(2), stored_texel(3));
    Samples samples = unpack_colors(uvec4(first.xz, last.xz), uvec4(first.yw, last.yw));
    ivec4 left = floatBitsToInt(depths); // −1 once done
    int nearest = greatest(left);
    vec4 sum = vec4(0);
    do {
        int limit = floatBitsToInt(same_surface_limit(intBitsToFloat(nearest)));
        bvec4 taken = greaterThanEqual(left, ivec4(limit));
        bool clear = false;
#ifdef WIDE_TEXELS
        clear = dot(vec4(taken), samples.fogged) == 0;
        taken = greaterThan(vec4(taken) * (samples.fogged + float(clear)), vec4(0));
        clear = clear && nearest > 0;
#endif
        vec4 group = vec4(taken);
        float count = dot(group, vec4(1)), each = 1 / count;
        vec2 place = THIS_PIXEL;
        if (ANY(~BY_DISTANCE)) {
            place += each * vec2(dot(group, SAMPLE_X), dot(group, SAMPLE_Y));
        }
        sum += count * seen(place, each * dot(group, depths), each * weighted_color(samples, group), clear, each * (blended * group));
        left = mix(left, ivec4(-1), taken);
        nearest = greatest(left);
    } while (nearest >= 0);
    return 0.25 * sum;
}
#else
vec4 resolved() {
    vec2 place = THIS_PIXEL;
#if SAMPLES > 1
    place += vec2(SAMPLE_X.x, SAMPLE_Y.x);
#endif
    return seen(place, stored_depth(0), surface_color().rgb, stays_clear(), blended_at(0));
}
#endif

void main() {
    vec4 light = resolved();
#ifdef TRANSPARENT
    pixel = vec4(to_srgb(light.rgb / max(light.a, 1e-9)), light.a);
#else
    pixel = vec4(to_srgb(light.rgb), surface_color().a);
#endif
#ifdef DITHER
    // The R2 sequence, kept within half a level so that exact colours stay exact.
    pixel.rgb += (fract(dot(THIS_PIXEL, vec2(0.75487767, 0.56984029))) - 0.5) * (0.98 / 255);
#endif
}

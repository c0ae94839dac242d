// The table that march.comp fills for 3D noise and light shafts: a grid of rays through the
// picture, each cut into slices. It holds only what they change, as ratios to the closed form, and
// knows nothing of surfaces. So a pixel keeps its own sharp depth, and no edge grows a halo.
#include "lib/fog/mixing.glsl"

// Optical depth with noise and without; sunlit opacity and all opacity.
layout(binding = MARCHED_DEPTH_UNIT) uniform sampler3D marched_depths;
// With several layers: their colour times their opacity, and that opacity.
layout(binding = MARCHED_COLOR_UNIT) uniform sampler3D marched_colors;

// `sum` is the distance, and the optical depth so far.
void add_marched_depth(inout Medium m, inout vec2 sum) {
    if (HAS(m, LAYER_MARCHED)) {
        sum.y += depth_to(m, sum.x);
    }
}

// How far through the slices a distance lies, from 0 to 1. Half are spread by distance and half by
// opacity, so that a thin, dense bank gets its share wherever it is.
float slice_share(float distance) {
    vec2 sum = vec2(distance, 0);
    EACH_MEDIUM(add_marched_depth, sum)
    return 0.5 * (distance / (distance + table_spacing.z) + 1 - exp(-sum.y));
}

// Slices run along x, so that a ray's are stored together. One more is the background's.
vec3 table_place() {
    float slice =
        media_distance >= ENDLESS ? table_slices + 1 : slice_share(media_distance) * table_slices;
    vec2 column = (media_ray.pixel - 0.5) / table_spacing.xy;
    return (vec3(slice, column) + 0.5) / textureSize(marched_depths, 0);
}

void scale_noisy_layer(inout Medium m, inout float ratio) {
    m.gain *= HAS(m, LAYER_3D_NOISE) && !is_volume(m) ? ratio : 1.0;
}

// Gives the noisy layers the optical depth that they have on this ray.
void apply_noise(float ratio) {
    EACH_LAYER(VISIT_LAYER, scale_noisy_layer, ratio)
    media_noise = ratio;
}

// Ground truth does without the table: each layer is marched along the pixel's own ray, in steps
// that resolve its finest octave.
void multiply_marched_transmittance(inout Medium m, inout Spectrum product) {
    if (HAS(m, LAYER_3D_NOISE)) {
        float finest = 0.4 / (m.layer.noise_origin.w * exp2(m.layer.noise.y));
        float whole = depth_to(m, m.reach), plain = 0, noisy = 0, from = 0, stride = finest;
        float opaque = 12 / max(-largest(-vec3(extinction_of(m))) * m.gain, 1e-6);
        int steps = 0;
        do {
            float to = min(from + stride, m.reach), depth = depth_between(m, from, to);
            bool too_long = stride > finest && depth > 1e-5;
            if (!too_long) {
                noisy +=
                    depth * noise_factor(m.layer, point_on(m.ray, 0.5 * (from + to)), to - from);
                plain += depth;
                from = to;
            }
            stride = too_long || depth > 1e-5 ? max(0.25 * stride, finest) : 2 * stride;
        } while (from < m.reach && noisy < opaque && whole - plain > 1e-4 &&
                 ++steps < fog.marching.w);
        m.gain *= (noisy + max(whole - plain, 0.0) + TRACE) / (whole + TRACE);
    }
    product *= transmittance(m);
}

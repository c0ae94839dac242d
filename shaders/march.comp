// Fills the table of lib/fog/marched.glsl: one invocation marches one ray through all its slices.
#include "lib/blocks.glsl"
#include "lib/fog/marched.glsl"
#include "lib/shadow.glsl"

layout(local_size_x = 8, local_size_y = 1) in;
layout(binding = MARCHED_DEPTH_IMAGE, rgba32f) uniform writeonly image3D depths_out;
layout(binding = MARCHED_COLOR_IMAGE, rgba32f) uniform writeonly image3D colors_out;

struct Slice {
    float from, to, sunlit;
    vec2 depths; // of the noisy layers, with noise and without
    Blend colors;
};

void add_to_slice(inout Medium m, inout Slice slice) {
    if (HAS(m, LAYER_RAMP)) {
        return;
    }
    Spectrum before = max(transmittance_to(m, slice.from), 1e-7);
    Spectrum depth = max(log(before / max(transmittance_to(m, slice.to), 1e-7)), 0.0);
    if (HAS(m, LAYER_3D_NOISE)) {
        vec3 middle = point_on(m.ray, 0.5 * (slice.from + slice.to));
        float factor = noise_factor(m.layer, middle, slice.to - slice.from);
        slice.depths +=
            (min(depth_between(m, slice.from, slice.to), 8.0) * sign(m.opacity) + TRACE) *
            vec2(factor, 1);
        depth *= factor;
    }
    blend_in(slice.colors, color_of(m, slice.sunlit), depth + TRACE);
}

// Shadows are finer than slices, so each is sampled several times. The ray is in the maps' space.
float sunlit_share(vec3 start, vec3 direction, float from, float to) {
    float sum = 0;
    for (float at = 0.125; at < 1; at += 0.25) {
        sum += sunlight_at(start + direction * mix(from, to, at), vec3(0));
    }
    return 0.25 * sum;
}

// Inverts slice_share, by bisection over distance / (distance + table_spacing.z). `from` holds that
// value and its share for the slice before.
float slice_end(float share, inout vec2 from) {
    float most = min(from.x + 2 * (share - from.y), 1.0);
    vec2 low = from, high = vec2(most, share + 0.5);
    int tries = 0;
    do {
        float warped = tries == 0 ? most : 0.5 * (low.x + high.x);
        vec2 tried = vec2(warped, slice_share(table_spacing.z * warped / max(1 - warped, 1e-6)));
        bool falls_short = tried.y < share && tries > 0;
        low = falls_short ? tried : low;
        high = falls_short ? high : tried;
    } while (++tries < table_slices / 2 && (high.y - low.y) * table_slices > 2);
    from = mix(low, high, saturate((share - low.y) / max(high.y - low.y, 1e-9)));
    return table_spacing.z * from.x / max(1 - from.x, 1e-6);
}

void store(int slice, vec4 depths, Blend colors) {
    ivec3 place = ivec3(slice, gl_GlobalInvocationID.xy);
    imageStore(depths_out, place, depths);
#ifndef ONE_LAYER
    float opacity = mean(colors.weight);
    imageStore(colors_out, place, vec4(blended_color(colors) * opacity, opacity));
#endif
}

void march(Ray ray, bool background) {
    prepare_media(ray, background ? ENDLESS : ANY_SURFACE);
    vec3 start = shadow_place_of(ray.origin),
         direction = by_rows(lighting.to_shadow, vec4(ray.direction, 0));
    vec4 depths = vec4(TRACE);
    Blend colors = NO_BLEND;
    Spectrum passed = Spectrum(1);
    vec2 progress = vec2(0);
    float from = 0;
    int slices = int(table_slices), index = 0;
    do {
        float to = slice_end(index / table_slices, progress);
        Slice slice =
            Slice(from, to, ANY(LAYER_SHAFTS) ? sunlit_share(start, direction, from, to) : 1.0,
                  vec2(0), NO_BLEND);
        EACH_MEDIUM(add_to_slice, slice)
        Spectrum taken = passed * (1 - exp(-slice.colors.weight));
        passed -= taken;
        blend_in(colors, blended_color(slice.colors), taken + TRACE);
        depths += vec4(slice.depths, mean(taken) * vec2(slice.sunlit, 1));
        store(background ? slices + 1 : index, depths, colors);
        from = to;
    } while (++index <= slices);
    store(slices + 1, depths, colors);
}

void main() {
    Ray ray =
        ray_through(0.5 + min(vec2(gl_GlobalInvocationID.xy), fog.grid.xy - 1) * fog.marching.xy);
    int pass = 0;
    do {
        march(ray, pass == 1);
    } while (++pass <= int(fog.grid.w));
}

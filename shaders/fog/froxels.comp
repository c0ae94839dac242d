// Fills the froxel grid: one invocation marches one ray through all its slices.
#include "lib/blocks.glsl"
#include "lib/fog/froxels.glsl"

layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = FOG_OUTPUT_IMAGE, rgba32f) uniform writeonly image2DArray planes;
layout(binding = FOG_INPUT_IMAGE, rgba32ui) uniform readonly uimage2D wanted_slices;

// About how the fog so far looks, on a scale on which equal differences are equally plain to see:
// its brightness, its hue and its transmittance. w says which lights have been met.
vec4 appearance(Integrals sums) {
    Spectrum passed = exp(-sums.attenuation.depth);
    vec3 shown = sqrt(light_so_far(sums) * exposure + 0.002);
    shown = min(shown, 1.0) + log(max(shown, 1.0));
    return vec4(mean(shown), 0.5 * (shown.r - shown.b), sqrt(mean(passed) + 0.05), sums.lights_met);
}

void store(Integrals sums, float slice, bool background) {
#define STORE(plane, value)                                                                        \
    imageStore(planes, ivec3(gl_GlobalInvocationID.xy, froxel_layer(plane, slice, background)),    \
               value)
    STORE(APPEARANCE_PLANE, appearance(sums));
#ifdef HETEROGENEOUS_PLANE
    STORE(HETEROGENEOUS_PLANE, sums.heterogeneous);
#endif
#ifdef COLOR_PLANE
    STORE(COLOR_PLANE, vec4(blended_color(sums.colors), 1) * mean(sums.colors.weight));
#endif
#ifdef GLOW_PLANE
    STORE(GLOW_PLANE, vec4(sums.glow, mean(sums.attenuation.depth)));
#endif
#ifdef SPECTRAL_PLANE
    STORE(SPECTRAL_PLANE, vec4(sums.attenuation.depth, 0));
#endif
#ifdef PEAK_PLANE
    STORE(PEAK_PLANE, vec4(vec3(sums.attenuation.peak), 0));
#endif
}

// A ray must go as far as any whose smoothness is judged by it.
float slices_needed(ivec2 ray, ivec2 last, bool background) {
    uvec4 wanted = uvec4(0);
    int index = 0;
    do {
        wanted |= imageLoad(wanted_slices, clamp(ray + ivec2(index % 5, index / 5) - 2, ivec2(0), last));
    } while (++index < 25);
    uvec2 bits = fog.froxels.sky_offset == 0 ? wanted.xy | wanted.zw : background ? wanted.zw : wanted.xy;
    return min(1 + (bits.y != 0u ? 32 + findMSB(bits.y) : findMSB(bits.x)), FROXEL_SLICES);
}

void main() {
    vec2 last = vec2(fog.froxels.columns, fog.froxels.rows) - 1;
    bool background = gl_GlobalInvocationID.z == 1;
    prepare_media(ray_through(0.5 + min(vec2(gl_GlobalInvocationID.xy), last) * column_spacing),
                  background ? ENDLESS : ANY_SURFACE);
    forget_volumes_missed();
    Integrals sums = NO_INTEGRALS;
    float count = slices_needed(ivec2(gl_GlobalInvocationID.xy), ivec2(last), background);
    // One loop, not one within another, so that the count of steps bounds all lanes' iterations.
    float from = 0, slice = 0, steps = 0;
    do {
        float end = slice_distance(slice);
        from = march_step(sums, from, end, ++steps + FROXEL_SLICES - slice >= most_steps);
        if (from >= end) {
            store(sums, slice++, background);
        }
    } while (slice < count);
}

// The froxel grid (Wronski 2014, "Volumetric fog"): the march's integrals along a coarse grid of
// rays, at a series of distances. A pixel starts from the last slice in front of its surface at
// which the rays around it agree, and marches the rest on its own ray. So nothing behind a surface
// is ever looked at, and detail finer than the grid is marched pixel by pixel.
#include "lib/fog/march.glsl"

// Each plane, such as GLOW_PLANE, is FROXEL_SLICES layers of this array.
layout(binding = FROXELS_UNIT) uniform sampler2DArray froxels;
// For each cell between four rays, a bit for each slice at which it may be interpolated; zw for the background.
layout(binding = SMOOTH_SLICES_UNIT) uniform usampler2D smooth_slices;

float slice_distance(float slice) {
    return slicing.x + slicing.y * (exp(slice * slicing.z) - 1);
}

// The layer that holds a plane's slice. The background's own slices follow the others.
float froxel_layer(int plane, float slice, bool background) {
    return plane * (FROXEL_SLICES + froxel_counts.z) + slice + (background ? froxel_counts.z : 0.0);
}

Integrals interpolated(vec2 column, float slice) {
    vec2 place = (column + 0.5) / textureSize(froxels, 0).xy;
#define PLANE(plane)                                                                               \
    textureLod(froxels, vec3(place, froxel_layer(plane, slice, media_distance >= ENDLESS)), 0.0)
    Integrals sums = NO_INTEGRALS;
#ifdef HETEROGENEOUS_PLANE
    sums.heterogeneous = PLANE(HETEROGENEOUS_PLANE);
    sums.attenuation.depth = Spectrum(sums.heterogeneous.x + sums.heterogeneous.z);
#endif
#ifdef COLOR_PLANE
    vec4 color = PLANE(COLOR_PLANE);
    sums.colors = Blend(color.rgb, Spectrum(color.a));
    sums.attenuation.depth = Spectrum(-log(max(1 - color.a, 1e-7)));
#endif
#ifdef GLOW_PLANE
    vec4 glow = PLANE(GLOW_PLANE);
    sums.glow = glow.rgb;
    sums.attenuation.depth = Spectrum(glow.a);
#endif
#ifdef SPECTRAL_PLANE
    sums.attenuation.depth = PLANE(SPECTRAL_PLANE).rgb;
    Spectrum opacity = 1 - exp(-sums.attenuation.depth) + TRACE;
    sums.colors = Blend(blended_color(sums.colors) * opacity, opacity);
#endif
#ifdef PEAK_PLANE
    sums.attenuation.peak = Spectrum(PLANE(PEAK_PLANE).rgb);
#endif
    return sums;
}

// The last slice in front of the surface that may be interpolated here, or −1.
int usable_slice(vec2 column) {
    uvec4 both = texelFetch(smooth_slices, ivec2(min(column, froxel_counts.xy - 2)), 0);
    uvec2 usable = media_distance >= ENDLESS ? both.zw : both.xy;
    float in_front = log(max(1 + (media_distance - slicing.x) / slicing.y, 1e-9)) / slicing.z;
    int count = int(clamp(in_front + 1, 0.0, float(FROXEL_SLICES)));
    usable &= uvec2(count >= 32 ? ~0u : (1u << count) - 1u, (1u << max(count - 32, 0)) - 1u);
    return usable.y != 0u ? 32 + findMSB(usable.y) : findMSB(usable.x);
}

// For the ray of prepare_media.
Integrals integrals_to_surface() {
    vec2 column = (media_ray.pixel - 0.5) / column_spacing;
    column = clamp(column, vec2(0), froxel_counts.xy - 1);
    int slice = usable_slice(column);
    Integrals sums = interpolated(column, max(slice, 0));
    sums = slice < 0 ? NO_INTEGRALS : sums;
    float from = slice < 0 ? 0.0 : min(slice_distance(slice), media_distance), steps = 0;
    forget_volumes_missed();
    do {
        from = march_step(sums, from, media_distance, ++steps >= most_steps);
    } while (from < media_distance);
    return sums;
}

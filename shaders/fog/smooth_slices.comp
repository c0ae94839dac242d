// Finds the slices at which a ray of the froxel grid lies evenly between its neighbours, so that
// the pixels around it may be interpolated.
#include "lib/blocks.glsl"

layout(local_size_x = 8, local_size_y = 1) in;
layout(binding = FOG_INPUT_IMAGE, rgba32f) uniform readonly image2DArray appearances;
// It comes filled with the slices that are in view, and in front of every volume too small for the grid.
layout(binding = FOG_OUTPUT_IMAGE, rgba32ui) uniform uimage2D smooth_slices;

bool is_smooth(ivec3 middle) {
    vec4 own = imageLoad(appearances, middle);
    float least = own.w, most = own.w, bend = 0;
#define ACROSS(x, y)                                                                               \
    {                                                                                              \
        vec4 a = imageLoad(appearances, middle + ivec3(x, y, 0));                                  \
        vec4 b = imageLoad(appearances, middle - ivec3(x, y, 0));                                  \
        bend = max(bend, largest(abs(a + b - 2 * own).xyz) / (x * x + y * y));                     \
        least = min(least, min(a.w, b.w)), most = max(most, max(a.w, b.w));                        \
    }
    ACROSS(1, 0)
    ACROSS(0, 1)
    ACROSS(1, 1)
    ACROSS(1, -1)
    // Where one ray has met a light and another has not, a wall may stand between them.
    return bend < fog.froxels.tolerance && least == most;
}

uvec2 smooth_bits(ivec2 ray, int first_layer) {
    uvec2 bits = uvec2(0);
    int slice = 0;
    do {
        uint bit = is_smooth(ivec3(ray, first_layer + slice)) ? 1u << (slice & 31) : 0u;
        bits |= slice < 32 ? uvec2(bit, 0) : uvec2(0, bit);
    } while (++slice < FROXEL_SLICES);
    return bits;
}

void main() {
    ivec2 ray = ivec2(gl_GlobalInvocationID.xy);
    ivec2 inner = clamp(ray, ivec2(1), ivec2(fog.froxels.columns, fog.froxels.rows) - 2);
    uvec4 bits = uvec4(0);
    int first_layer = 0;
    do {
        uvec2 found = smooth_bits(inner, first_layer);
        bits = uvec4(first_layer == 0 ? found : bits.xy, found);
        first_layer += FROXEL_SLICES;
    } while (first_layer <= fog.froxels.sky_offset);
    imageStore(smooth_slices, ray, bits & imageLoad(smooth_slices, ray));
}

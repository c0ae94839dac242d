// The fog's uniform blocks, and those of its numbers that are worth handing to fragments as flat
// varyings: X(type, name, value) for each.
#include "fog_interface.h"

#ifndef FOG_FEATURES
#define FOG_FEATURES 0
#define VOLUME_FEATURES 0
#define EACH_LAYER(DO, a, b)
#endif

layout(std140, binding = FOG_BINDING) uniform Fog {
    FogData fog;
};
layout(std140, binding = VOLUMES_BINDING) uniform Volumes {
    LayerData volumes[VOLUME_FEATURES != 0 ? VOLUME_SLOTS + 1 : 1];
};
layout(std140, binding = LIGHT_VOLUMES_BINDING) uniform LightVolumes {
    LightVolumesData light_volumes;
};

#ifndef FOG_LOBES
#define FOG_LOBES 0
#endif

// clang-format off
#define LAYER_MEMBERS(F, X, n)                                                                     \
    F(X, n, vec3, color) F(X, n, float, density)                                                   \
    F(X, n, float, start) F(X, n, float, inverse_range) F(X, n, float, planar)                     \
    F(X, n, float, height) F(X, n, float, falloff) F(X, n, float, thickness)                       \
    F(X, n, float, start_distance) F(X, n, float, end_distance)                                    \
    F(X, n, float, cutoff_distance) F(X, n, float, sky_distance)                                   \
    F(X, n, float, opacity) F(X, n, float, max_opacity) F(X, n, float, sky)

#define LAYER_VALUE(X, n, type, member) X(type, layer##n##_##member, fog.layers[n].member)

#define FIRST_FOG_VALUES(X) LAYER_MEMBERS(LAYER_VALUE, X, 0)
#define FURTHER_FOG_VALUES(X)                                                                      \
    LAYER_MEMBERS(LAYER_VALUE, X, 1) LAYER_MEMBERS(LAYER_VALUE, X, 2)                              \
    LAYER_VALUE(X, 0, vec3, sunlight) LAYER_VALUE(X, 0, float, sun_shape)                          \
    LAYER_VALUE(X, 0, vec3, noise_origin) LAYER_VALUE(X, 0, float, noise_frequency)                \
    LAYER_VALUE(X, 0, float, noise_gain) LAYER_VALUE(X, 0, float, noise_octaves)                   \
    X(float, first_mixing_step, fog.first_mixing_step)                                             \
    X(float, mixing_tolerance, fog.mixing_tolerance)                                               \
    X(float, step_scale, fog.step_scale) X(float, most_steps, fog.most_steps)                      \
    X(float, most_samples, fog.most_samples)                                                       \
    X(vec4, slicing, vec4(fog.froxels.near, fog.froxels.scale, fog.froxels.growth, fog.froxels.far)) \
    X(vec3, froxel_counts, vec3(fog.froxels.columns, fog.froxels.rows, fog.froxels.sky_offset))    \
    X(vec2, column_spacing, vec2(fog.froxels.column_spacing, fog.froxels.row_spacing))

// What lit fog needs besides, for which there is room if it has only one layer.
#define LONE_LAYER_VALUES(X)                                                                       \
    LAYER_VALUE(X, 0, vec3, albedo) LAYER_VALUE(X, 0, float, anisotropy)                           \
    LAYER_VALUE(X, 0, float, ambient) LAYER_VALUE(X, 0, float, softness)                           \
    X(vec4, layer0_row0, fog.layers[0].to_volume[0])                                               \
    X(vec4, layer0_row1, fog.layers[0].to_volume[1])                                               \
    X(vec4, layer0_row2, fog.layers[0].to_volume[2])

#define LAMP_VALUE(X, type, member) X(type, first_lamp_##member, lighting.lights[lighting.sun_count].member)
#define FIRST_LAMP_VALUES(X)                                                                       \
    LAMP_VALUE(X, vec3, color) LAMP_VALUE(X, float, cone_scale)                                    \
    LAMP_VALUE(X, vec3, direction) LAMP_VALUE(X, float, cone_offset)                               \
    LAMP_VALUE(X, vec3, position) LAMP_VALUE(X, float, inverse_range2)                             \
    LAMP_VALUE(X, int, shadow) LAMP_VALUE(X, int, shadow_faces)                                    \
    LAMP_VALUE(X, float, shadow_scale) LAMP_VALUE(X, float, shadow_texel)

#define LATTICE_VALUES(X)                                                                          \
    X(vec3, lattice_focus, fog.lattice.focus) X(vec3, lattice_scale, fog.lattice.scale)            \
    X(vec3, lattice_first, fog.lattice.first) X(vec3, lattice_step, fog.lattice.step)
// clang-format on

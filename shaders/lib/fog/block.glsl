// The fog's uniform block, and those of its numbers that are worth handing to fragments as flat
// varyings: X(type, name, value) for each.
#include "fog_interface.h"

layout(std140, binding = FOG_BINDING) uniform Fog {
    FogData fog;
};

#ifndef FOG_FEATURES
#define FOG_FEATURES 0
#define VOLUME_FEATURES 0
#define EACH_LAYER(DO, a, b)
#endif

#define LAYER_VALUES(X, n)                                                                         \
    X(vec4, layer_color##n, fog.layers[n].color)                                                   \
    X(vec3, layer_profile##n, fog.layers[n].profile.xyz)                                           \
    X(vec4, layer_distances##n, fog.layers[n].distances)                                           \
    X(vec4, layer_shaping##n, fog.layers[n].shaping)

#define FIRST_FOG_VALUES(X) LAYER_VALUES(X, 0)
#define FURTHER_FOG_VALUES(X) \
 X(vec4, mixing, fog.mixing) X(vec3, table_spacing, fog.marching.xyz) X(float, table_slices, fog.grid.z)                                                                   \
    LAYER_VALUES(X, 1)                                                                             \
    LAYER_VALUES(X, 2)                                                                             \
    X(vec4, layer_sun0, fog.layers[0].sun)                                                         \
    X(vec4, layer_sun1, fog.layers[1].sun)                                                         \
    X(vec4, layer_sun2, fog.layers[2].sun)

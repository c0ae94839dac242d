// The uniform blocks. Every shader includes this first. A fragment shader's program is compiled
// with the name of its pass defined, such as FOG_PASS.
#define VEC3 vec3
#define VEC4 vec4
// Mesa describes each member of each element of a block's arrays, at a megabyte or more for every
// program. So a program declares the long arrays only if it reads them.
#if defined(FURTHER_LIGHTS) || defined(FOG_READS_LIGHTS)
#define DECLARED_LIGHTS LIGHT_SLOTS
#else
#define DECLARED_LIGHTS 1
#endif
#include "interface.h"

layout(std140, binding = VIEW_BINDING) uniform View {
    ViewData view;
};
layout(std140, binding = LIGHTING_BINDING) uniform Lighting {
    LightingData lighting;
};
layout(std140, binding = BACKDROP_BINDING) uniform Backdrop {
    BackdropData backdrop;
};

#include "lib/fog/block.glsl"
#include "lib/flat_uniforms.glsl"

const float PI = 3.14159265;

#define saturate(x) clamp(x, 0.0, 1.0)

float square(float x) {
    return x * x;
}
float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// min() of two variables also tests for NaN. Floats that are not negative compare as their bits do.
float min_of(float a, float b) {
    return intBitsToFloat(min(floatBitsToInt(a), floatBitsToInt(b)));
}

// Keeps a divisor from being zero.
float nonzero(float x) {
    return abs(x) < 1e-20 ? 1e-20 : x;
}

vec3 by_rows(vec4 rows[3], vec4 v) {
    return vec3(dot(rows[0], v), dot(rows[1], v), dot(rows[2], v));
}

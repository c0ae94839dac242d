// The shaders' uniform blocks as C types.
#pragma once

#include "base/color.h"
#include "base/vector.h"

typedef struct vec4 {
    float x, y, z, w;
} vec4;

typedef struct vec3 {
    float x, y, z;
} vec3;

#define VEC3 _Alignas(16) vec3
#define VEC4 _Alignas(16) vec4
#define DECLARED_LIGHTS LIGHT_SLOTS

typedef struct ViewData ViewData;
typedef struct LightData LightData;
typedef struct SkyData SkyData;
typedef struct ShadowLevel ShadowLevel;
typedef struct SunShadowData SunShadowData;
typedef struct LightingData LightingData;
typedef struct BackdropData BackdropData;
typedef struct HaloData HaloData;

#include "../../shaders/interface.h"

static inline vec3 pack_vec3(Vec3 v) {
    return (vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline Vec3 unpack_vec3(vec3 v) {
    return (Vec3){v.x, v.y, v.z};
}

static inline vec3 pack_rgb(Color color) {
    return (vec3){(float)color.r, (float)color.g, (float)color.b};
}

static inline vec4 pack_numbers(double x, double y, double z, double w) {
    return (vec4){(float)x, (float)y, (float)z, (float)w};
}

static inline vec4 pack_vector(Vec3 v, double w) {
    return pack_numbers(v.x, v.y, v.z, w);
}

static inline void pack_rows(vec4 rows[3], const Transform *t) {
    rows[0] = pack_numbers(t->x.x, t->y.x, t->z.x, t->origin.x);
    rows[1] = pack_numbers(t->x.y, t->y.y, t->z.y, t->origin.y);
    rows[2] = pack_numbers(t->x.z, t->y.z, t->z.z, t->origin.z);
}

// The fog's uniform blocks as C types.
#pragma once

#include "frame/uniforms.h"

typedef struct LayerData LayerData;
typedef struct FroxelData FroxelData;
typedef struct LatticeData LatticeData;
typedef struct FogData FogData;
typedef struct DeepShadowData DeepShadowData;
typedef struct LightVolumesData LightVolumesData;

typedef struct vec3 {
    float x, y, z;
} vec3;

#define VEC3 _Alignas(16) vec3

static inline vec3 pack_vec3(Vec3 v) {
    return (vec3){(float)v.x, (float)v.y, (float)v.z};
}

static inline vec3 pack_rgb(Color color) {
    return (vec3){(float)color.r, (float)color.g, (float)color.b};
}

#include "../../shaders/fog_interface.h"

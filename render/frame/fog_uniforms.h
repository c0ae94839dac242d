// The fog's uniform blocks as C types.
#pragma once

#include "frame/uniforms.h"

typedef struct LayerData LayerData;
typedef struct FroxelData FroxelData;
typedef struct LatticeData LatticeData;
typedef struct FogData FogData;
typedef struct DeepShadowData DeepShadowData;
typedef struct LightVolumesData LightVolumesData;

#include "../../shaders/fog_interface.h"

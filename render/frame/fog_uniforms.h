// The fog's uniform blocks as C types.
#pragma once

#include "frame/uniforms.h"

typedef struct LayerData LayerData;
typedef struct FogData FogData;

#include "../../shaders/fog_interface.h"

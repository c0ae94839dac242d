// One fog layer, as the shaders take it.
#pragma once

#include "frame/fog_uniforms.h"
#include "scene/fog.h"

// What a layer's numbers are relative to.
typedef struct LayerSetting {
    Vec3 eye;
    double time;
    Color sunlight;
    bool has_lamps;
    bool transparent; // the background, on which only volumes then show
} LayerSetting;

// Its LAYER_ bits.
int layer_features(const FogLayer *layer, const LayerSetting *setting);

LayerData layer_data(const FogLayer *layer, const LayerSetting *setting);

typedef struct PackedLayer {
    int features;
    LayerData data;
    const FogLayer *layer;
} PackedLayer;

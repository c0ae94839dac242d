// One fog layer, as the shaders take it.
#pragma once

#include "base/hash.h"
#include "frame/fog_uniforms.h"
#include "scene/fog.h"

// Where a layer's density grid lies in the texture that holds all of a scene's.
typedef struct GridPlace {
    Vec3 size; // in cells
    int offset;
    double typical; // its mean value, weighted by value
    Hash key;       // of its file
} GridPlace;

// What a layer's numbers are relative to.
typedef struct LayerSetting {
    Vec3 eye;
    double time;
    Color sunlight;
    bool has_lamps;
    bool marches_glow; // something may stand between the lamps and their glow
    bool transparent;  // the background, on which only volumes then show
} LayerSetting;

typedef struct PackedLayer {
    LayerData data;
    const FogLayer *layer;
    const GridPlace *grid; // NULL: none
} PackedLayer;

typedef struct PackedLayers {
    const PackedLayer *items;
    size_t count;
} PackedLayers;

PackedLayer layer_pack(const FogLayer *layer, const GridPlace *grid, const LayerSetting *setting);

// Whether its opacity may be anything but 1 − exp(−optical depth). Layers with a colour always
// count, so that their sliders compile nothing.
bool layer_is_shaped(const LayerData *data);

// The box around a volume, in the world.
Bounds volume_bounds(const FogLayer *volume);

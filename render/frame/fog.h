// All of a scene's fog, as the shaders take it.
#pragma once

#include "frame/fog_uniforms.h"
#include "frame/lighting.h"

typedef struct FogPlan {
    FogData data;
    int layer_bits[LAYER_SLOTS], layer_count, volume_bits; // LAYER_ bits, by slot
    int bits;                                              // the LAYER_ bits of all its layers
    bool one_layer, is_srgb;
    bool has_volumes;
    bool sky_is_near; // to some layer
    LayerData volumes[VOLUME_SLOTS + 1];
    const uint64_t *tiles; // for each tile of the picture, a bit for each volume that it may show
    int tile_columns, tile_rows;
    double hidden_beyond; // the view depth past which nothing shows through, or infinity
} FogPlan;

// Every colour in `fog` is set.
const FogPlan *fog_plan(const Fog *fog, const Scene *scene, const World *world, const View *view,
                        const Lighting *lighting, Arena *arena, Error *error);

// Adds all that the fog does to the light on surfaces.
Hash fog_hash(Hash hash, const FogPlan *plan);

// The fog with `automatic` in place of each "auto" colour.
Fog fog_with_color(const Fog *fog, Color automatic, Arena *arena);
bool fog_needs_color(const Fog *fog);

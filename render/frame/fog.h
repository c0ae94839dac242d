// All of a scene's fog, as the shaders take it.
#pragma once

#include "frame/fog_layer.h"
#include "frame/lighting.h"

// What lights the fog that is marched.
typedef struct FogLighting {
    bool by_suns, by_lamps, by_panorama, by_studio;
    bool multiple;    // light is scattered more than once
    bool blurs_spots; // that widens the cone of some spot
    bool skylight;    // else the lattice holds how much of the surroundings the fog hides
    int deep_shadows; // the number of maps: one for each light, or none
    LightVolumesData volumes;
} FogLighting;

typedef struct FogPlan {
    FogData data;
    int layer_count; // in `data`
    int bits;        // the LAYER_ bits of all its layers
    int volume_bits; // of those in `volumes`
    bool one_layer, is_srgb, is_spectral;
    bool sky_is_near; // to some layer
    bool is_painted;  // some layer has a colour of its own
    int volume_count;
    LayerData volumes[VOLUME_SLOTS + 1];
    const uint64_t *tiles; // for each tile of the picture, a bit for each volume that it may show
    int tile_columns, tile_rows;
    // For each ray of the froxel grid, two words for surfaces and two for the background, with a
    // bit for each slice in front of every volume that is too small for the grid.
    const uint32_t *resolved_slices;
    FogLighting lighting;
    Hash grids;           // the key of all density grids
    double hidden_beyond; // the view depth past which nothing shows through, or infinity
} FogPlan;

// What a plan is made from.
typedef struct FogInputs {
    const Fog *fog;         // with every colour set
    const GridPlace *grids; // one for each layer; may be NULL if none has a grid
    const Scene *scene;
    const World *world;
    const View *view;
    const Lighting *lighting;
} FogInputs;

// The plan lives in `arena`. NULL if the fog would take more work for a pixel than is possible.
const FogPlan *fog_plan(const FogInputs *inputs, Arena *arena, Error *error);

// Adds all that the fog does to the light on surfaces.
Hash fog_hash(Hash hash, const FogPlan *plan);

// The fog with `automatic` in place of each "auto" colour.
Fog fog_with_color(const Fog *fog, Color automatic, Arena *arena);
bool fog_needs_color(const Fog *fog);

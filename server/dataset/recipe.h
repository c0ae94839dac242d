// What is made of each pair: the scenes that the command's flags stand for.
#pragma once

#include <jansson.h>

#include "base/limits.h"
#include "cli/flags.h"
#include "dataset/pair_scene.h"

// Each is NULL, zero or false when its flag is absent.
typedef struct RecipeFlags {
    const char *scene, *visibility, *color, *space, *seed, *group;
    const char *format, *channels, *channel_format, *labels;
    const char *preset, *depth_kind, *holes, *intrinsics, *camera_pitch;
    double depth_scale, baseline, nearest, farthest, fov, camera_height, min_transmittance;
    bool refine, stretch, estimate_depth;
} RecipeFlags;

// One file for each pair.
typedef struct Product {
    const char *channel;
    double visibility;  // NAN if it has none, or a random one
    const char *folder; // below the output folder
    const char *extension;
    bool has_fog;
    bool labels; // made from the scene's transmittance, and only for photos that have labels
    const json_t *scene;
} Product;

typedef struct Recipe {
    LIST_OF(Product) products;
    const json_t *photo_settings; // the `photo` and `camera` that all the scenes share
    const char *fog_settings;     // stands for all that shapes the fog, but for the visibility
    FogNeeds needs;
    Grouping grouping;
    bool estimate;  // photos without depth are fogged all the same
    bool disparity; // the depth maps hold disparity
} Recipe;

FlagGroup recipe_flags(RecipeFlags *values);

// Every scene is checked here, before any work starts.
bool recipe_make(const RecipeFlags *flags, const Limits *limits, Arena *arena, Recipe *recipe,
                 Error *error);

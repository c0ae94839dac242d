// What is made of each pair: the scenes that the command's flags stand for.
#pragma once

#include <jansson.h>

#include "base/limits.h"
#include "cli/flags.h"

// What a recipe's scenes call a pair's two files.
#define PHOTO_NAME "photo"
#define DEPTH_NAME "depth"

// Each is NULL, zero or false when its flag is absent.
typedef struct RecipeFlags {
    const char *scene, *visibility, *color, *space, *format, *channels, *channel_format;
    const char *preset, *depth_kind, *holes, *intrinsics;
    double depth_scale, baseline, nearest, farthest, fov;
    bool refine;
} RecipeFlags;

// One file for each pair.
typedef struct Product {
    const char *channel;
    double visibility;  // NAN if it has none
    const char *folder; // below the output folder
    const char *extension;
    const json_t *scene;
} Product;

typedef struct Recipe {
    LIST_OF(Product) products;
    bool disparity; // the depth maps hold disparity
} Recipe;

FlagGroup recipe_flags(RecipeFlags *values);

// Every scene is checked here, before any work starts.
bool recipe_make(const RecipeFlags *flags, const Limits *limits, Arena *arena, Recipe *recipe,
                 Error *error);

// What a pair adds to a scene: its files, its encoding and its camera.
#pragma once

#include "dataset/calibration.h"

// What the fog needs of a pair.
typedef struct FogNeeds {
    bool pose;     // it has noise, which should stay put in the world
    bool airlight; // its colour is `auto`
} FogNeeds;

// Fills in the scene's `photo` and `camera`, where they say nothing yet. Files get fixed names,
// because a path need not be UTF-8.
void pair_fill_scene(const Pair *pair, const Calibration *calibration, FogNeeds needs,
                     json_t *scene);

// The file behind one of those names, or NULL.
const Entry *pair_file(const Pair *pair, const char *name);

// Whether a preset, which may be NULL, is one of disparity maps.
bool preset_is_stereo(const char *preset);

// The members of `photo` that name one of the pair's own files. Ends with NULL.
extern const char *const PAIR_FILE_FIELDS[];

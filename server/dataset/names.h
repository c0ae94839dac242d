// What a file's path says about it. Data sets name a photo and its depth map alike, but for words
// such as "rgb" and "depth" in the folders and file names.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef enum Role {
    ROLE_OTHER,
    ROLE_PICTURE, // a photo, unless its partner shows it to be a depth map
    ROLE_DEPTH,
    ROLE_POINTS, // a LiDAR sweep
    ROLE_CAMERA  // a calibration
} Role;

typedef enum Estimator {
    ESTIMATOR_NONE,
    ESTIMATOR_MIDAS,
    ESTIMATOR_MARIGOLD,
    ESTIMATOR_MONODEPTH
} Estimator;

typedef struct Naming {
    Role role;
    int depth_words;
    bool by_folder;      // a picture that only its folder calls a depth map
    bool disparity;      // by its name
    bool annotation;     // such as a mask or labels, which nobody expects to be fogged
    bool preview;        // as a depth map it would be one made for viewing
    bool array;          // of a format for numbers rather than pictures
    Estimator estimator; // that wrote it, by its name
    // The path without its extension and its words for depth; and without those for photos too.
    const char *strict_key, *loose_key;
    double timestamp;       // in seconds, if the file is named by one; else 0
    const char *folder_key; // as loose_key, for its folder
} Naming;

Naming naming_of(const char *path, Arena *arena);

const char *path_without_extension(const char *path, Arena *arena);

// Equirectangular pictures in GL's memory, kept between renders.
#pragma once

#include "assets/file.h"
#include "base/cache.h"
#include "base/color.h"
#include "base/limits.h"
#include "gl/api.h"

typedef struct Panorama {
    Hash key;
    GLuint picture, light; // the second is blurred for each roughness
    Color horizon;
} Panorama;

// `cache` is an arena cache, and the panorama stays valid until it is trimmed.
const Panorama *panorama_load(Cache *cache, const File *image, const Limits *limits, Error *error);

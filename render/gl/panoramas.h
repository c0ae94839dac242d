// Equirectangular pictures in GL's memory, kept between renders.
#pragma once

#include "assets/file.h"
#include "base/cache.h"
#include "base/color.h"
#include "base/limits.h"
#include "gl/api.h"
#include "gl/programs.h"

typedef struct Panorama {
    Hash key;
    GLuint picture, light; // the second is its environment map, or 0
    Color horizon;
} Panorama;

// `cache` is an arena cache, and the panorama stays valid until it is trimmed. One that lights the
// scene needs `programs`; for a background alone that is NULL.
const Panorama *panorama_load(Cache *cache, Programs *programs, const File *image,
                              const Limits *limits, Error *error);

// The latest photo, kept decoded so that its variants read it once. One thread at a time.
#pragma once

#include "photo/fit.h"
#include "photo/photo.h"

// A zeroed one is empty.
typedef struct PhotoCache {
    Hash key; // of the photo's files and of every field that could change it
    Arena arena;
    Photo photo;
    Hash airlight_key; // the latest airlight outlives the photo, because a sequence shares it
    Color airlight;
} PhotoCache;

// What one render takes its photo from. `arena` is the render's, and holds the open files.
typedef struct PhotoSource {
    const Scene *scene;
    const FileSource *files;
    const Limits *limits;
    Arena *arena;
} PhotoSource;

// Makes `cache->photo` the scene's photo. It stays valid until the next call.
bool photo_cache_load(PhotoCache *cache, const PhotoSource *source, Error *error);

// The `auto` fog colour of the loaded photo.
bool photo_cache_airlight(PhotoCache *cache, const PhotoSource *source, Color *airlight,
                          Error *error);

// The fog that the loaded photo has, as the scene's `fit` asks. Warnings go into the source's
// arena.
bool photo_cache_fit(const PhotoCache *cache, const PhotoSource *source, FogFit *fit,
                     Warnings *warnings, Error *error);

void photo_cache_free(PhotoCache *cache);

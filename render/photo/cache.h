// The latest photo, kept decoded so that its variants read it once. One thread at a time.
#pragma once

#include "photo/photo.h"

// A zeroed one is empty.
typedef struct PhotoCache {
    Hash key; // of the photo's files and of every field that could change it
    Arena arena;
    Photo photo;
    Color airlight; // NAN until it is needed
} PhotoCache;

// Makes `cache->photo` the scene's photo. It stays valid until the next call. `arena` is the
// render's, and holds the open files.
bool photo_cache_load(PhotoCache *cache, const Scene *scene, const FileSource *files,
                      const Limits *limits, Arena *arena, Error *error);

// Of the loaded photo.
Color photo_cache_airlight(PhotoCache *cache);

void photo_cache_free(PhotoCache *cache);

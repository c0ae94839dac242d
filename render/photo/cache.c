#include "photo/cache.h"

#include "field/walk.h"
#include "scene/tables.h"

static bool open_file(const FileSource *files, const char *name, const char *pointer, Arena *arena,
                      File *file, Error *error) {
    if (!file_open(files, name, NULL, arena, file, error)) {
        error_locate(error, "%s", pointer);
        return false;
    }
    return true;
}

static Hash hash_fields(Hash before, const Table *table, const void *value, Arena *arena) {
    Bytes packed = table_pack(table, value, arena);
    return hash_more(before, packed.data, packed.size);
}

static Hash photo_key(const Scene *scene, const File *color, const File *depth, Arena *arena) {
    int size[] = {scene->output.width, scene->output.height};
    Hash key = hash_more(color->identity, &depth->identity, sizeof(Hash));
    key = hash_fields(key, &PHOTO_TABLE, scene->photo, arena);
    key = hash_fields(key, &CAMERA_TABLE, &scene->camera, arena);
    return hash_more(key, size, sizeof size);
}

bool photo_cache_load(PhotoCache *cache, const Scene *scene, const FileSource *files,
                      const Limits *limits, Arena *arena, Error *error) {
    File color, depth;
    if (!open_file(files, scene->photo->color, "/photo/color", arena, &color, error) ||
        !open_file(files, scene->photo->depth, "/photo/depth", arena, &depth, error)) {
        return false;
    }
    Hash key = photo_key(scene, &color, &depth, arena);
    if (hash_equal(cache->key, key)) {
        return true;
    }
    photo_cache_free(cache);
    cache->airlight = (Color){NAN, NAN, NAN};
    if (!photo_load(scene, &color, &depth, limits, &cache->arena, &cache->photo, error)) {
        return false;
    }
    cache->key = key;
    return true;
}

Color photo_cache_airlight(PhotoCache *cache) {
    if (isnan(cache->airlight.r)) {
        cache->airlight = photo_airlight(&cache->photo);
    }
    return cache->airlight;
}

void photo_cache_free(PhotoCache *cache) {
    arena_free(&cache->arena);
    *cache = (PhotoCache){0};
}

#include "photo/cache.h"

#include "field/walk.h"
#include "photo/airlight.h"
#include "scene/tables.h"

// Leaves `file` as it is if there is no name.
static bool open_file(const PhotoSource *source, const char *name, const char *pointer, File *file,
                      Error *error) {
    if (name && !file_open(source->files, name, NULL, source->arena, file, error)) {
        error_locate(error, "%s", pointer);
        return false;
    }
    return true;
}

static Hash hash_fields(Hash before, const Table *table, const void *value, Arena *arena) {
    Bytes packed = table_pack(table, value, arena);
    return hash_more(before, packed.data, packed.size);
}

static Hash photo_key(const Scene *scene, const PhotoFiles *files, Arena *arena) {
    int size[] = {scene->output.width, scene->output.height};
    Hash others[] = {files->depth.key, files->points.key, files->sky_mask.key};
    Hash key = hash_more(files->color.key, others, sizeof others);
    key = hash_fields(key, &PHOTO_TABLE, scene->photo, arena);
    key = hash_fields(key, &CAMERA_TABLE, &scene->camera, arena);
    return hash_more(key, size, sizeof size);
}

void photo_cache_free(PhotoCache *cache) {
    arena_free(&cache->arena);
    cache->key = (Hash){0};
    cache->photo = (Photo){0};
}

bool photo_cache_load(PhotoCache *cache, const PhotoSource *source, Error *error) {
    const PhotoUse *use = source->scene->photo;
    PhotoFiles files = {0};
    if (!open_file(source, use->color, "/photo/color", &files.color, error) ||
        !open_file(source, use->depth, "/photo/depth", &files.depth, error) ||
        !open_file(source, use->points, "/photo/points", &files.points, error) ||
        !open_file(source, use->sky_mask, "/photo/sky_mask", &files.sky_mask, error)) {
        return false;
    }
    Hash key = photo_key(source->scene, &files, source->arena);
    if (hash_equal(cache->key, key)) {
        return true;
    }
    photo_cache_free(cache);
    if (!photo_load(source->scene, &files, source->limits, &cache->arena, &cache->photo, error)) {
        return false;
    }
    cache->key = key;
    return true;
}

static const char *airlight_pointer(size_t index, Arena *arena) {
    return arena_printf(arena, "/photo/airlight_from/%zu/color", index);
}

static bool estimate_from_files(const PhotoSource *source, const File *files, size_t count,
                                Color *airlight, Error *error) {
    Color estimates[MAX_AIRLIGHT_PHOTOS];
    bool ok = true;
    for (size_t i = 0; i < count && ok; i++) {
        Arena scratch = {0};
        Image color;
        ok = photo_load_color(&files[i], airlight_pointer(i, &scratch), source->limits, &scratch,
                              &color, error);
        estimates[i] = ok ? airlight_estimate(&color) : (Color){0};
        arena_free(&scratch);
    }
    if (ok) {
        *airlight = airlight_median(estimates, count);
    }
    return ok;
}

bool photo_cache_airlight(PhotoCache *cache, const PhotoSource *source, Color *airlight,
                          Error *error) {
    const PhotoUse *use = source->scene->photo;
    size_t count = use->airlight_from.count;
    File files[MAX_AIRLIGHT_PHOTOS] = {0};
    Hash key = count ? (Hash){0} : cache->key;
    for (size_t i = 0; i < count; i++) {
        if (!open_file(source, use->airlight_from.items[i].color,
                       airlight_pointer(i, source->arena), &files[i], error)) {
            return false;
        }
        key = hash_more(key, &files[i].key, sizeof(Hash));
    }
    if (!hash_equal(key, cache->airlight_key)) {
        if (!count) {
            cache->airlight = airlight_estimate(&cache->photo.color);
        } else if (!estimate_from_files(source, files, count, &cache->airlight, error)) {
            return false;
        }
        cache->airlight_key = key;
    }
    *airlight = cache->airlight;
    return true;
}

bool photo_cache_fit(const PhotoCache *cache, const PhotoSource *source, FogFit *fit,
                     Warnings *warnings, Error *error) {
    static const char pointer[] = "/photo/fit/clear";
    const FitRequest *request = source->scene->photo->fit;
    File file;
    Image clear;
    return (!request->clear ||
            (open_file(source, request->clear, pointer, &file, error) &&
             photo_load_color(&file, pointer, source->limits, source->arena, &clear, error))) &&
           photo_fit_fog(&cache->photo, request->clear ? &clear : NULL, request->space,
                         source->arena, fit, warnings, error);
}

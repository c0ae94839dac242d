#include "batch/frames.h"

#include <math.h>

#include "scene/tables.h"

static bool excludes(const char *key, const char *other) {
    const Field *field = table_field(&CAMERA_TABLE, key);
    for (const char *const *word = field ? field->excludes : NULL; word && *word; word++) {
        if (strcmp(*word, other) == 0) {
            return true;
        }
    }
    return false;
}

// A patch that removes what the path takes the place of, such as a `pose` when it has positions.
static json_t *displaced_fields(const json_t *camera, json_t *moved) {
    json_t *patch = json_object(), *value = NULL, *moving = NULL;
    const char *key = NULL, *moved_key = NULL;
    json_object_foreach((json_t *)camera, key, value) {
        json_object_foreach(moved, moved_key, moving) {
            if (excludes(key, moved_key) || excludes(moved_key, key)) {
                json_object_set_new(patch, key, json_null());
            }
        }
    }
    if (json_object_get(patch, "pose")) {
        json_object_set_new(patch, "pose_axes", json_null());
    }
    return patch;
}

json_t *frames_generate(const BatchOptions *options, const Scene *scene) {
    Arena arena = {0};
    const CameraPath *path =
        options->path.count ? path_create(&options->path, options->interpolation, &arena) : NULL;
    json_t *frames = json_array();
    double first_turn = isnan(scene->camera.turn) ? 0 : scene->camera.turn;
    for (int i = 0; i < options->frames; i++) {
        json_t *patch = json_pack("{sf}", "time", scene->time + i / options->fps);
        if (path) {
            json_t *camera = path_camera(path, i / options->fps);
            json_object_update_new(
                camera, displaced_fields(json_object_get(options->scene, "camera"), camera));
            json_object_set_new(patch, "camera", camera);
        } else if (options->turn != 0) {
            double turn = first_turn + options->turn * i / options->frames;
            json_object_set_new(patch, "camera", json_pack("{sf}", "turn", turn));
        }
        json_array_append_new(frames, patch);
    }
    arena_free(&arena);
    return frames;
}

// The scene's own name is left out: its `seed` tells one batch from another.
json_t *frames_name_each(json_t *variants) {
    json_t *named = json_array(), *variant = NULL;
    size_t index = 0;
    json_array_foreach(variants, index, variant) {
        json_t *copy = json_copy(variant);
        if (!is_given(variant, "name")) {
            json_object_set_new(copy, "name", json_integer((json_int_t)index));
        }
        json_array_append_new(named, copy);
    }
    return named;
}

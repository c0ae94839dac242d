#include "dataset/pair_scene.h"

#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "dataset/json.h"
#include "scene/tables.h"

#define AIRLIGHT_PREFIX "airlight/"

const char *const PAIR_FILE_FIELDS[] = {"color", "depth", "points", "sky_mask", NULL};

const Entry *pair_file(const Pair *pair, const char *name) {
    const Entry *const files[] = {pair->photo, pair->depth, pair->points, pair->sky_mask};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (strcmp(name, PAIR_FILE_FIELDS[i]) == 0) {
            return files[i];
        }
    }
    if (!pair->sequence || strncmp(name, AIRLIGHT_PREFIX, strlen(AIRLIGHT_PREFIX)) != 0) {
        return NULL;
    }
    size_t index = strtoul(name + strlen(AIRLIGHT_PREFIX), NULL, 10);
    return index < pair->sequence->airlight_count ? pair->sequence->airlight_photos[index] : NULL;
}

static bool has(const json_t *object, const char *key) {
    return json_object_get(object, key) != NULL;
}

// Takes the reference, which may be NULL.
static void offer(json_t *object, const char *key, json_t *value) {
    if (value && !has(object, key)) {
        json_object_set(object, key, value);
    }
    json_decref(value);
}

static void fill_files(const Pair *pair, FogNeeds needs, json_t *photo) {
    for (const char *const *field = PAIR_FILE_FIELDS; *field; field++) {
        json_object_del(photo, *field);
        offer(photo, *field, pair_file(pair, *field) ? json_string(*field) : NULL);
    }
    offer(photo, "estimate_depth", pair->estimated ? json_true() : NULL);
    offer(photo, "sky_label",
          pair->sky_mask && pair->sky_label ? json_integer(pair->sky_label) : NULL);
    if (needs.airlight && pair->sequence && pair->sequence->airlight_count > 1) {
        json_t *photos = json_array();
        for (size_t i = 0; i < pair->sequence->airlight_count; i++) {
            json_array_append_new(
                photos, json_pack("{so}", "color", json_sprintf(AIRLIGHT_PREFIX "%zu", i)));
        }
        offer(photo, "airlight_from", photos);
    }
}

bool preset_is_stereo(const char *preset) {
    return preset &&
           (strcasecmp(preset, "cityscapes") == 0 || strcasecmp(preset, "middlebury") == 0);
}

// Any word from the user on the encoding overrides all that the layout suggests of it.
static void fill_encoding(const Pair *pair, const Calibration *calibration, json_t *photo) {
    bool ranged = has(photo, "nearest");
    bool stated = has(photo, "preset") || has(photo, "depth_kind") || has(photo, "depth_scale");
    const char *kind = pair->depth_kind;
    if (!kind && !pair->preset && pair->depth->naming.disparity) {
        kind = ranged ? "inverse" : "disparity";
    }
    if (!stated) {
        offer(photo, "depth_kind", json_string(kind));
        offer(photo, "preset", ranged ? NULL : json_string(pair->preset));
    }
    offer(photo, "stretch", pair->stretch ? json_true() : NULL);
    kind = json_string_value(json_object_get(photo, "depth_kind"));
    if (kind ? strcasecmp(kind, "disparity") == 0
             : preset_is_stereo(json_string_value(json_object_get(photo, "preset")))) {
        offer(photo, "baseline", json_real(calibration->baseline));
        offer(photo, "disparity_offset", json_real(calibration->disparity_offset));
    } else if (!has(photo, "preset") && !ranged) {
        offer(photo, "depth_scale", json_real(calibration->metres_per_unit));
    }
}

static void drop_encoding(json_t *photo) {
    static const char *const keys[] = {"preset",  "depth_kind", "depth_scale",      "baseline",
                                       "nearest", "farthest",   "disparity_offset", "stretch"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_object_del(photo, keys[i]);
    }
}

// Heights of fog are counted from the road, so the camera keeps its height above it on a hill too.
static void fill_place(const Calibration *calibration, FogNeeds needs, json_t *photo,
                       json_t *camera) {
    static const double usual_height = 1.5;
    if (has(camera, "position") || has(camera, "pose")) {
        return;
    }
    Transform pose = calibration->camera_to_world;
    if (needs.pose && isfinite(pose.origin.x) && !has(photo, "camera_height") &&
        !has(photo, "camera_pitch") && !has(camera, "target")) {
        pose.origin.y = isnan(calibration->height) ? usual_height : calibration->height;
        offer(camera, "pose", matrix_to_json(&pose));
    } else {
        offer(photo, "camera_height", json_real(calibration->height));
        offer(photo, "camera_pitch", json_real(calibration->pitch));
    }
}

// Jansson makes no value of NAN or of a NULL text, so what is unknown is not offered.
void pair_fill_scene(const Pair *pair, const Calibration *calibration, FogNeeds needs,
                     json_t *scene) {
    json_t *photo = json_section(scene, "photo");
    json_t *camera = json_section(scene, "camera");
    const Intrinsics *lens = &calibration->lens;
    fill_files(pair, needs, photo);
    if (pair->depth) {
        fill_encoding(pair, calibration, photo);
    } else {
        drop_encoding(photo);
    }
    if (pair->points) {
        Transform to_pixels = {
            {lens->fx, 0, 0}, {0, lens->fy, 0}, {lens->cx, lens->cy, 1}, {0, 0, 0}};
        Transform projection = transform_compose(&to_pixels, &calibration->lidar_to_camera);
        offer(photo, "projection", matrix_to_json(&projection));
    }
    if (!has(camera, "fov")) {
        offer(camera, "intrinsics",
              json_pack("{sfsfsfsf}", "fx", lens->fx, "fy", lens->fy, "cx", lens->cx, "cy",
                        lens->cy));
    }
    fill_place(calibration, needs, photo, camera);
}

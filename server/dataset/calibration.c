#include "dataset/calibration.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/vector.h"
#include "dataset/json.h"
#include "files/local.h"

static const char *find_file(const Pair *pair, Arena *arena) {
    static const char *const names[] = {"camera.json", "calib.txt", "intrinsics.txt"};
    if (pair->camera) {
        return pair->camera->path;
    }
    const Entry *photo = pair->photo;
    for (const char *end = path_base_name(photo->path); end >= photo->relative; end--) {
        for (size_t i = 0; end[-1] == '/' && i < COUNT_OF(names); i++) {
            const char *path =
                arena_printf(arena, "%.*s%s", (int)(end - photo->path), photo->path, names[i]);
            if (access(path, F_OK) == 0) {
                return path;
            }
        }
    }
    return NULL;
}

static double number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void read_json(const json_t *json, Calibration *calibration) {
    const json_t *cityscapes = json_object_get(json, "intrinsic");
    const json_t *nested = cityscapes ? cityscapes : json_object_get(json, "intrinsics");
    const json_t *lens = nested ? nested : json;
    const json_t *mount = json_object_get(json, "extrinsic");
    calibration->fx = number_at(lens, "fx");
    calibration->fy = number_at(lens, "fy");
    calibration->cx = number_at(lens, cityscapes ? "u0" : "cx");
    calibration->cy = number_at(lens, cityscapes ? "v0" : "cy");
    calibration->baseline = number_at(mount ? mount : json, "baseline");
    calibration->metres_per_unit = number_at(json, "metres_per_unit");
    calibration->height = number_at(mount, "z");
    calibration->pitch = -number_at(mount, "pitch") / radians(1);
}

// Nine numbers by rows, which must be a pinhole camera's.
static void read_matrix(const char *text, Calibration *calibration) {
    double matrix[9];
    for (size_t i = 0; i < COUNT_OF(matrix); i++) {
        char *end = NULL;
        text += strspn(text, "\xEF\xBB\xBF[];, \t\r\n");
        matrix[i] = strtod(text, &end);
        text = end;
    }
    if (matrix[3] == 0 && matrix[6] == 0 && matrix[7] == 0 && matrix[8] == 1) {
        calibration->fx = matrix[0];
        calibration->cx = matrix[2];
        calibration->fy = matrix[4];
        calibration->cy = matrix[5];
    }
}

static double number_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? strtod(found + strlen(key), NULL) : NAN;
}

// Middlebury's lines of name=value, or a bare matrix.
static void read_text(const char *text, const Pair *pair, Calibration *calibration) {
    const char *key = strncmp(path_base_name(pair->photo->path), "im1", 3) ? "cam0=" : "cam1=";
    const char *found = strstr(text, key);
    read_matrix(found ? found + strlen(key) : text, calibration);
    calibration->baseline = number_after(text, "baseline=") / 1000;
    calibration->disparity_offset = number_after(text, "doffs=");
}

bool calibration_read(const Pair *pair, const Limits *limits, Arena *arena,
                      Calibration *calibration, Error *error) {
    *calibration = (Calibration){NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NULL};
    const char *path = find_file(pair, arena);
    if (!path) {
        return true;
    }
    if (strcasecmp(strrchr(path, '.'), ".json") == 0) {
        const json_t *json = json_read_file(path, limits, arena, error);
        if (!json) {
            return false;
        }
        read_json(json, calibration);
    } else {
        Bytes text;
        if (!local_read(path, arena, &text, error)) {
            return false;
        }
        read_text((const char *)text.data, pair, calibration);
    }
    if (isnan(calibration->fx + calibration->fy + calibration->cx + calibration->cy) &&
        isnan(calibration->metres_per_unit)) {
        calibration->warning = arena_printf(
            arena, "%s is in no known layout and was not used; see --intrinsics", path);
    }
    return true;
}

static void offer(json_t *object, const char *key, double value) {
    if (isfinite(value) && !json_object_get(object, key)) {
        json_object_set_new(object, key, json_real(value));
    }
}

void calibration_apply(const Calibration *calibration, bool disparity, json_t *scene) {
    const Calibration *c = calibration;
    json_t *photo = json_section(scene, "photo");
    json_t *camera = json_section(scene, "camera");
    if (isfinite(c->fx + c->fy + c->cx + c->cy) && !json_object_get(camera, "intrinsics") &&
        !json_object_get(camera, "fov")) {
        json_object_set_new(
            camera, "intrinsics",
            json_pack("{sfsfsfsf}", "fx", c->fx, "fy", c->fy, "cx", c->cx, "cy", c->cy));
    }
    if (disparity) {
        offer(photo, "baseline", c->baseline);
        offer(photo, "disparity_offset", c->disparity_offset);
    } else if (!json_object_get(photo, "preset") && !json_object_get(photo, "nearest")) {
        offer(photo, "depth_scale", c->metres_per_unit);
    }
    if (!json_object_get(camera, "position") && !json_object_get(camera, "pose")) {
        offer(photo, "camera_height", c->height);
        offer(photo, "camera_pitch", c->pitch);
    }
}

// DDAD and other scenes in the Dataset Governance Policy's format: a folder with scene_HASH.json,
// which gives each photo's and sweep's pose, and groups them into samples.
#include "assets/path.h"
#include "dataset/camera_files.h"
#include "dataset/layouts/layouts.h"
#include "field/json_text.h"
#include "json/owned.h"

enum { MOST_SENSORS = 64 };

// A member that is zero may be left out.
static Transform transform_of(const json_t *pose) {
    const json_t *r = json_object_get(pose, "rotation");
    const json_t *t = json_object_get(pose, "translation");
    double q[4] = {0};
    Vec3 origin = {0};
    json_unpack((json_t *)r, "{s?Fs?Fs?Fs?F}", "qw", q, "qx", q + 1, "qy", q + 2, "qz", q + 3);
    json_unpack((json_t *)t, "{s?Fs?Fs?F}", "x", &origin.x, "y", &origin.y, "z", &origin.z);
    return transform_of_quaternion(q, origin);
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const json_t *read_json(const TableJob *job, Entry *entry) {
    Bytes text;
    entry->used = true;
    if (!listing_read(job->listing, entry, job->scratch, &text, job->error)) {
        return NULL;
    }
    json_t *json = json_text_parse_exported(text, &LIMITS_DEFAULT, job->error);
    if (!json) {
        error_explain(job->error, "%s", entry->path);
    }
    return arena_json(job->scratch, json);
}

static void describe_photo(const TableJob *job, const json_t *rig, const json_t *datum,
                           const json_t *cloud, const char *instant) {
    const json_t *image = json_object_get(json_object_get(datum, "datum"), "image");
    Pair *pair = table_pair(job, text_at(image, "filename"));
    const json_t *names = json_object_get(rig, "names");
    const json_t *name = json_object_get(json_object_get(datum, "id"), "name");
    for (size_t i = 0; pair && !pair->calibration && i < json_array_size(names) && i < MOST_SENSORS;
         i++) {
        if (!json_equal(json_array_get(names, i), name)) {
            continue;
        }
        Calibration calibration = calibration_unknown();
        camera_read_json(json_array_get(json_object_get(rig, "intrinsics"), i), &calibration);
        Transform mount = transform_of(json_array_get(json_object_get(rig, "extrinsics"), i));
        Transform camera_to_world = transform_of(json_object_get(image, "pose"));
        Transform world_to_camera = transform_inverse(&camera_to_world);
        Transform lidar_to_world = transform_of(json_object_get(cloud, "pose"));
        calibration_take_mount(&calibration, &mount, &camera_to_world);
        calibration.lidar_to_camera = transform_compose(&world_to_camera, &lidar_to_world);
        table_assign(job, pair, &calibration, cloud ? text_at(cloud, "filename") : NULL);
        pair->sequence_name = arena_printf(job->arena, "%s", path_name(job->folder));
        pair->instant = instant;
    }
}

// `rigs` keeps the calibration files that were read, by their keys.
static bool read_sample(const TableJob *job, const json_t *sample, const json_t *data,
                        json_t *rigs) {
    const char *rig_key = text_at(sample, "calibration_key");
    Entry *file = probe_file(&(Probe){.listing = job->listing, .arena = job->arena},
                             "%s/calibration/%s.json", job->folder, rig_key);
    if (file && !json_object_get(rigs, rig_key)) {
        json_object_set(rigs, rig_key, (json_t *)read_json(job, file));
    }
    const json_t *rig = json_object_get(rigs, rig_key);
    const json_t *keys = json_object_get(sample, "datum_keys");
    const json_t *cloud = NULL;
    const char *instant = NULL;
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < json_array_size(keys); i++) {
            const char *key = json_string_value(json_array_get(keys, i));
            const json_t *datum = key ? json_object_get(data, key) : NULL;
            if (pass) {
                describe_photo(job, rig, datum, cloud, instant);
            } else if (datum && !cloud) {
                cloud = json_object_get(json_object_get(datum, "datum"), "point_cloud");
                instant = arena_printf(job->arena, "%s", key);
            }
        }
    }
    return rig || !file;
}

bool ddad_read_tables(const TableJob *job) {
    const char *prefix = arena_printf(job->scratch, "%s/scene", job->folder);
    Entry *file = listing_find_first(job->listing, prefix);
    if (!file || !path_has_extension(file->path, "json")) {
        return true;
    }
    const json_t *scene = read_json(job, file);
    const json_t *list = json_object_get(scene, "data");
    json_t *data = arena_json(job->scratch, json_object());
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_object_set(data, text_at(json_array_get(list, i), "key"), json_array_get(list, i));
    }
    const json_t *samples = json_object_get(scene, "samples");
    json_t *rigs = arena_json(job->scratch, json_object());
    bool ok = scene != NULL;
    for (size_t i = 0; ok && i < json_array_size(samples); i++) {
        ok = read_sample(job, json_array_get(samples, i), data, rigs);
    }
    return ok;
}

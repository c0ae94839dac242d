// nuScenes' tables. In the full data set two of them have millions of rows, so rows are found in
// the text, and only those that concern a photo or a sweep are parsed.
#include <stdlib.h>

#include "base/memory.h"
#include "dataset/camera_files.h"
#include "dataset/layouts/layouts.h"
#include "json/owned.h"

// The most microseconds between a photo that is no key frame and its sweep; LiDAR turns at 20 Hz.
enum { TIME_TOLERANCE = 50000 };
// How many captures before and after a photo are looked at; a second has about 100.
enum { NEIGHBOURS = 100 };

// A row of sample_data.
typedef struct Capture {
    const char *file, *sample, *sensor, *pose_token;
    json_int_t time;
    bool key_frame;
    Pair *pair; // NULL for a sweep
    Transform vehicle_to_world;
} Capture;

typedef struct Tables {
    const TableJob *job;
    const char *version;
    LIST_OF(Capture) captures;
    json_t *by_pose;                    // the indices of the captures that have each pose
    json_t *sensors, *samples, *scenes; // rows by token
} Tables;

typedef void RowVisitor(Tables *tables, Bytes row, json_t *into);

// The text of a row's member, which in these tables never has an escape.
static Bytes member_text(Bytes row, const char *quoted_key) {
    const uint8_t *end = row.data + row.size;
    const uint8_t *key = memmem(row.data, row.size, quoted_key, strlen(quoted_key));
    const uint8_t *after = key ? key + strlen(quoted_key) : end;
    const uint8_t *open = memchr(after, '"', (size_t)(end - after));
    const uint8_t *close = open ? memchr(open + 1, '"', (size_t)(end - open - 1)) : NULL;
    return close ? (Bytes){open + 1, (size_t)(close - open - 1)} : (Bytes){row.data, 0};
}

static json_t *member_at(const json_t *object, Bytes key) {
    return json_object_getn(object, (const char *)key.data, key.size);
}

static json_t *parse_row(Bytes row) {
    return json_loadb((const char *)row.data, row.size, 0, NULL);
}

static const char *copy_text(const json_t *row, const char *key, Arena *arena) {
    const char *text = json_string_value(json_object_get(row, key));
    return arena_printf(arena, "%s", text ? text : "");
}

static Transform transform_of(const json_t *row) {
    double q[4];
    double t[3];
    return json_numbers(json_object_get(row, "rotation"), q, 4) == 4 &&
                   json_numbers(json_object_get(row, "translation"), t, 3) == 3
               ? transform_of_quaternion(q, (Vec3){t[0], t[1], t[2]})
               : (Transform){.origin = {NAN, NAN, NAN}};
}

static void keep_row(Tables *tables, Bytes row, json_t *into) {
    (void)tables;
    Bytes token = member_text(row, "\"token\"");
    json_object_setn_new_nocheck(into, (const char *)token.data, token.size, parse_row(row));
}

static void keep_capture(Tables *tables, Bytes text, json_t *by_pose) {
    static const char lidar[] = "/LIDAR_TOP/";
    Arena *scratch = tables->job->scratch;
    Bytes file = member_text(text, "\"filename\"");
    if (!member_at(tables->job->photos, file) &&
        !memmem(file.data, file.size, lidar, strlen(lidar))) {
        return;
    }
    json_t *row = parse_row(text);
    Capture capture = {
        .file = copy_text(row, "filename", scratch),
        .sample = copy_text(row, "sample_token", scratch),
        .sensor = copy_text(row, "calibrated_sensor_token", scratch),
        .pose_token = copy_text(row, "ego_pose_token", scratch),
        .time = (json_int_t)clamp(json_number_value(json_object_get(row, "timestamp")), 0, 1e18),
        .key_frame = json_is_true(json_object_get(row, "is_key_frame")),
        .vehicle_to_world.origin.x = NAN};
    json_decref(row);
    capture.pair = table_pair(tables->job, capture.file);
    if (!json_object_get(by_pose, capture.pose_token)) {
        json_object_set_new(by_pose, capture.pose_token, json_array());
    }
    json_array_append_new(json_object_get(by_pose, capture.pose_token),
                          json_integer((json_int_t)tables->captures.count));
    *LIST_PUSH(scratch, &tables->captures) = capture;
}

static void keep_pose(Tables *tables, Bytes text, json_t *by_pose) {
    const json_t *indices = member_at(by_pose, member_text(text, "\"token\""));
    json_t *row = indices ? parse_row(text) : NULL;
    for (size_t i = 0; i < json_array_size(indices); i++) {
        tables->captures.items[json_integer_value(json_array_get(indices, i))].vehicle_to_world =
            transform_of(row);
    }
    json_decref(row);
}

static Entry *find_table(const Tables *tables, const char *name) {
    const TableJob *job = tables->job;
    return probe_file(&(Probe){.listing = job->listing, .arena = job->arena}, "%s/%s/%s.json",
                      job->folder, tables->version, name);
}

// Rows are objects with no object in them.
static bool visit_rows(Tables *tables, const char *name, RowVisitor *visit, json_t *into) {
    const TableJob *job = tables->job;
    const Entry *entry = find_table(tables, name);
    if (!entry) {
        return FAIL(job->error, ERROR_INVALID, "nuScenes' table %s/%s/%s.json is missing",
                    job->folder, tables->version, name);
    }
    Arena content = {0};
    Bytes text;
    bool ok = listing_read(job->listing, entry, &content, &text, job->error);
    const char *rest = ok ? (const char *)text.data : "";
    for (const char *open = strchr(rest, '{'); open && strchr(open, '}');
         open = strchr(rest, '{')) {
        rest = strchr(open, '}') + 1;
        visit(tables, (Bytes){(const uint8_t *)open, (size_t)(rest - open)}, into);
    }
    ok = ok && ((strchr(rest, ']') && !strchr(rest, '{')) ||
                FAIL(job->error, ERROR_INVALID, "%s is truncated", entry->path));
    arena_free(&content);
    return ok;
}

static int by_time(const void *left, const void *right) {
    const Capture *a = left;
    const Capture *b = right;
    return a->time == b->time ? strcmp(a->file, b->file)
                              : (a->time > b->time) - (a->time < b->time);
}

// A key frame has its sample's sweep, and any other photo the nearest in time.
static const Capture *find_sweep(const Tables *tables, size_t index) {
    const Capture *all = tables->captures.items;
    const Capture *photo = &all[index];
    const Capture *best = NULL;
    for (size_t i = index > NEIGHBOURS ? index - NEIGHBOURS : 0;
         i < tables->captures.count && i <= index + NEIGHBOURS; i++) {
        bool fits =
            !all[i].pair &&
            (photo->key_frame ? all[i].key_frame && strcmp(all[i].sample, photo->sample) == 0
                              : llabs(all[i].time - photo->time) <= TIME_TOLERANCE);
        if (fits && (!best || llabs(all[i].time - photo->time) < llabs(best->time - photo->time))) {
            best = &all[i];
        }
    }
    return best;
}

// The vehicle moves between a sweep and a photo, so the way between them leads through the world.
static void describe_photo(const Tables *tables, size_t index) {
    const TableJob *job = tables->job;
    const Capture *photo = &tables->captures.items[index];
    const json_t *sensor = json_object_get(tables->sensors, photo->sensor);
    Calibration calibration = calibration_unknown();
    double matrix[9];
    if (json_numbers(json_object_get(sensor, "camera_intrinsic"), matrix, 9) == 9) {
        calibration_take_matrix(&calibration, matrix, 3);
    }
    Transform mount = transform_of(sensor);
    Transform camera_to_world = transform_compose(&photo->vehicle_to_world, &mount);
    calibration_take_mount(&calibration, &mount, &camera_to_world);
    const Capture *sweep = find_sweep(tables, index);
    if (sweep) {
        Transform lidar_mount = transform_of(json_object_get(tables->sensors, sweep->sensor));
        Transform lidar_to_world = transform_compose(&sweep->vehicle_to_world, &lidar_mount);
        Transform world_to_camera = transform_inverse(&camera_to_world);
        calibration.lidar_to_camera = transform_compose(&world_to_camera, &lidar_to_world);
    }
    Pair *pair = photo->pair;
    table_assign(job, pair, &calibration, sweep ? sweep->file : NULL);
    const json_t *sample = json_object_get(tables->samples, photo->sample);
    const json_t *scene =
        json_object_get(tables->scenes, copy_text(sample, "scene_token", job->scratch));
    pair->sequence_name = scene ? copy_text(scene, "name", job->arena) : NULL;
    pair->instant = arena_printf(job->arena, "%s", sweep ? sweep->file : photo->file);
}

static bool read_version(const TableJob *job, const char *version) {
    Arena *scratch = job->scratch;
    Tables tables = {.job = job,
                     .version = version,
                     .by_pose = arena_json(scratch, json_object()),
                     .sensors = arena_json(scratch, json_object()),
                     .samples = arena_json(scratch, json_object()),
                     .scenes = arena_json(scratch, json_object())};
    LIST_RESERVE(scratch, &tables.captures, 1);
    if (!find_table(&tables, "sample_data")) {
        return true;
    }
    if (!visit_rows(&tables, "sample_data", keep_capture, tables.by_pose) ||
        !visit_rows(&tables, "ego_pose", keep_pose, tables.by_pose) ||
        !visit_rows(&tables, "calibrated_sensor", keep_row, tables.sensors) ||
        !visit_rows(&tables, "sample", keep_row, tables.samples) ||
        !visit_rows(&tables, "scene", keep_row, tables.scenes)) {
        return false;
    }
    qsort(tables.captures.items, tables.captures.count, sizeof(Capture), by_time);
    for (size_t i = 0; i < tables.captures.count; i++) {
        const Pair *pair = tables.captures.items[i].pair;
        if (pair && !pair->calibration) {
            describe_photo(&tables, i);
        }
    }
    return true;
}

bool nuscenes_read_tables(const TableJob *job) {
    static const char *const versions[] = {"v1.0-mini", "v1.0-trainval", "v1.0-test"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        if (!read_version(job, versions[i])) {
            return false;
        }
    }
    json_t *photos = (json_t *)job->photos;
    for (void *at = json_object_iter(photos); at; at = json_object_iter_next(photos, at)) {
        Probe probe = {.pair = table_pair(job, json_object_iter_key(at))};
        probe_skip(&probe,
                   "it is in none of nuScenes' tables v1.0-mini, v1.0-trainval and v1.0-test");
    }
    return true;
}

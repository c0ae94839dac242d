#include "dataset/calibration.h"

#include "assets/path.h"
#include "dataset/camera_files.h"
#include "dataset/layouts/layouts.h"
#include "field/json_text.h"
#include "json/owned.h"

Calibration calibration_unknown(void) {
    const Transform unknown = {.origin = {NAN, NAN, NAN}};
    return (Calibration){{NAN, NAN, NAN, NAN}, NAN, NAN, NAN, NAN, NAN, unknown, unknown, NULL};
}

Transform transform_of_rows(const double *rows) {
    const double *m = rows;
    return (Transform){
        {m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
}

Transform transform_of_quaternion(const double *q, Vec3 origin) {
    Vec3 imaginary = {q[1], q[2], q[3]};
    Vec3 axis = vec3_unit(imaginary);
    double angle = 2 * atan2(vec3_length(imaginary), q[0]);
    return (Transform){vec3_rotate((Vec3){1, 0, 0}, axis, angle),
                       vec3_rotate((Vec3){0, 1, 0}, axis, angle),
                       vec3_rotate((Vec3){0, 0, 1}, axis, angle), origin};
}

void calibration_take_matrix(Calibration *calibration, const double *matrix, size_t stride) {
    const double *second = matrix + stride;
    const double *third = second + stride;
    // A pose has the same shape, but no focal length of several pixels.
    if (matrix[0] > 1 && second[0] == 0 && third[0] == 0 && third[1] == 0 && third[2] == 1) {
        calibration->lens = (Intrinsics){matrix[0], second[1], matrix[2], second[2]};
    }
}

void calibration_take_mount(Calibration *calibration, const Transform *camera_to_vehicle,
                            const Transform *camera_to_world) {
    static const Transform y_up = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, 0, 0}};
    if (camera_to_vehicle) {
        calibration->height = camera_to_vehicle->origin.z;
        calibration->pitch = asin(clamp(camera_to_vehicle->z.z, -1, 1)) / radians(1);
    }
    calibration->camera_to_world = transform_compose(&y_up, camera_to_world);
}

const char *calibration_unknown_layout(const Entry *file, Arena *arena) {
    return arena_printf(arena, "%s is in no known layout and was not used; see --intrinsics",
                        file->path);
}

static bool read_camera_file(const Listing *listing, const Pair *pair, bool with_pose, Arena *arena,
                             Calibration *calibration, Error *error) {
    Bytes content;
    if (!listing_read(listing, pair->camera, arena, &content, error)) {
        return false;
    }
    if (path_has_extension(pair->camera->path, "json")) {
        const json_t *json =
            arena_json(arena, json_text_parse_exported(content, &LIMITS_DEFAULT, error));
        if (!json) {
            error_explain(error, "%s", pair->camera->path);
            return false;
        }
        camera_read_json(json, calibration);
        return true;
    }
    const char *text = (const char *)content.data;
    const char *photo = listing_absolute(listing, pair->photo, arena);
    if (kitti_is_calibration(text)) {
        return kitti_read_calibration(listing, pair, text, with_pose, arena, calibration, error);
    }
    camera_read_text(text, photo, calibration);
    if (with_pose && pair->poses) {
        if (!listing_read(listing, pair->poses, arena, &content, error)) {
            return false;
        }
        camera_read_pose_table((const char *)content.data, photo, calibration);
    }
    return true;
}

bool calibration_read(const Listing *listing, const Pair *pair, bool with_pose, Arena *arena,
                      Calibration *calibration, Error *error) {
    *calibration = pair->calibration ? *pair->calibration : calibration_unknown();
    calibration->warning = pair->camera_warning;
    if (pair->calibration || !pair->camera) {
        return true;
    }
    if (!read_camera_file(listing, pair, with_pose, arena, calibration, error)) {
        return false;
    }
    const Intrinsics *lens = &calibration->lens;
    bool has_lens = isfinite(lens->fx + lens->fy + lens->cx + lens->cy);
    if (!has_lens && isnan(calibration->metres_per_unit)) {
        calibration->warning = calibration_unknown_layout(pair->camera, arena);
    }
    return !pair->points || (has_lens && !isnan(calibration->lidar_to_camera.origin.x)) ||
           FAIL(error, ERROR_INVALID, "%s does not say how the sweep %s lies to the camera",
                pair->camera->path, pair->points->path);
}

// KITTI's raw, object, tracking, odometry and depth sets.
#include <fnmatch.h>
#include <stdlib.h>

#include "assets/path.h"
#include "base/memory.h"
#include "dataset/camera_files.h"
#include "dataset/layouts/layouts.h"

#define CAMERA_HEIGHT 1.65
#define EARTH_RADIUS 6378137.0
// The world's origin, in Karlsruhe, where all of KITTI was recorded.
#define ORIGIN_LATITUDE 49.0
#define ORIGIN_LONGITUDE 8.4

enum { LEFT_COLOR_CAMERA = 2 };

// The last folder named like "image_2" or "image_02", from its slash; or NULL.
static const char *camera_folder(const char *path) {
    const char *last = NULL;
    for (const char *at = strstr(path, "/image_"); at; at = strstr(at + 1, "/image_")) {
        if (fnmatch("/image_[0-3]/*", at, 0) == 0 || fnmatch("/image_0[0-3]/*", at, 0) == 0) {
            last = at;
        }
    }
    return last;
}

static int camera_number(const char *path) {
    const char *folder = camera_folder(path);
    return folder ? strchr(folder + 1, '/')[-1] - '0' : LEFT_COLOR_CAMERA;
}

// A file below `base`, which may be in the sibling of a folder such as "data_object_image_2" if
// each archive was unpacked apart.
static Entry *find_packed(const Probe *probe, const char *base, const char *archive,
                          const char *name) {
    static const char *const prefixes[] = {"/data_object_", "/data_tracking_", "/data_odometry_"};
    Entry *entry = probe_file(probe, "%s/%s", base, name);
    for (size_t i = 0; !entry && i < COUNT_OF(prefixes); i++) {
        const char *prefix = strstr(base, prefixes[i]);
        if (prefix) {
            entry = probe_file(probe, "%.*s%s%s%s/%s", (int)(prefix - base), base, prefixes[i],
                               archive, strchrnul(prefix + 1, '/'), name);
        }
    }
    return entry;
}

static bool lacks_depth(const Pair *pair) {
    return !pair->depth && !pair->problem;
}

// DAY/DRIVE/image_02/data/FRAME.png, with the calibration in DAY.
static void recognise_raw(const Probe *probe, const char *drive) {
    Pair *pair = probe->pair;
    const char *name = path_name(drive);
    pair->sequence_name = arena_printf(probe->arena, "%s", name);
    if (fnmatch("*_extract", name, 0) == 0) {
        probe_skip(probe, "the drive is neither rectified nor synchronised; use its _sync folder");
        return;
    }
    const int lengths[] = {(int)strlen(drive), (int)(name - drive) - 1};
    for (size_t i = 0; !pair->camera && i < COUNT_OF(lengths); i++) {
        pair->camera = probe_file(probe, "%.*s/calib_cam_to_cam.txt", lengths[i], drive);
        pair->lidar_camera = probe_file(probe, "%.*s/calib_velo_to_cam.txt", lengths[i], drive);
        pair->imu_lidar = probe_file(probe, "%.*s/calib_imu_to_velo.txt", lengths[i], drive);
    }
    pair->poses = probe_file(probe, "%s/oxts/data/%s.txt", drive, probe->stem);
    if (lacks_depth(pair)) {
        pair->points = probe_file(probe, "%s/velodyne_points/data/%s.bin", drive, probe->stem);
    }
}

// SPLIT/image_02/SEQUENCE/FRAME.png
static void recognise_tracking(const Probe *probe, const char *split, const char *sequence) {
    Pair *pair = probe->pair;
    Arena *scratch = probe->scratch;
    pair->sequence_name = arena_printf(probe->arena, "%s/%s", path_name(split), sequence);
    pair->camera =
        find_packed(probe, split, "calib", arena_printf(scratch, "calib/%s.txt", sequence));
    pair->poses = find_packed(probe, split, "oxts", arena_printf(scratch, "oxts/%s.txt", sequence));
    if (camera_number(probe->path) == LEFT_COLOR_CAMERA) {
        pair->labels = find_packed(probe, split, "label_2",
                                   arena_printf(scratch, "label_02/%s.txt", sequence));
    }
    if (lacks_depth(pair)) {
        pair->points =
            find_packed(probe, split, "velodyne",
                        arena_printf(scratch, "velodyne/%s/%s.bin", sequence, probe->stem));
    }
}

// SPLIT/image_2/FRAME.png, or in the odometry set sequences/SEQUENCE/image_2/FRAME.png
static void recognise_object(const Probe *probe, const char *base) {
    Pair *pair = probe->pair;
    Arena *scratch = probe->scratch;
    const char *stem = probe->stem;
    bool odometry = fnmatch("*/sequences/[0-9][0-9]", base, 0) == 0;
    if (odometry) {
        pair->sequence_name = arena_printf(probe->arena, "sequences/%s", path_name(base));
        // The calib.txt that comes with the photos lacks the LiDAR.
        const char *apart = strstr(base, "/data_odometry_");
        pair->camera = apart ? probe_file(probe, "%.*s/data_odometry_calib%s/calib.txt",
                                          (int)(apart - base), base, strchrnul(apart + 1, '/'))
                             : NULL;
    }
    if (!pair->camera) {
        pair->camera =
            find_packed(probe, base, "calib",
                        odometry ? "calib.txt" : arena_printf(scratch, "calib/%s.txt", stem));
    }
    if (camera_number(probe->path) == LEFT_COLOR_CAMERA) {
        pair->labels =
            find_packed(probe, base, "label_2", arena_printf(scratch, "label_2/%s.txt", stem));
    }
    if (lacks_depth(pair)) {
        pair->points =
            find_packed(probe, base, "velodyne", arena_printf(scratch, "velodyne/%s.bin", stem));
    }
}

// The depth benchmark's test set has only the sweep, as a sparse depth map.
static void recognise_selection(const Probe *probe) {
    const char *folder = strstr(probe->path, "_anonymous/image/");
    if (folder && lacks_depth(probe->pair)) {
        probe->pair->depth = probe_file(probe, "%.*s_anonymous/velodyne_raw/%s.png",
                                        (int)(folder - probe->path), probe->path, probe->stem);
        probe_skip(probe, "the data set has no depth for this frame");
    }
}

void kitti_recognise(const Probe *probe) {
    Pair *pair = probe->pair;
    const char *folder = camera_folder(probe->path);
    if (!folder) {
        recognise_selection(probe);
        return;
    }
    const char *base =
        arena_printf(probe->scratch, "%.*s", (int)(folder - probe->path), probe->path);
    const char *below = strchr(folder + 1, '/') + 1;
    const char *middle = path_folder(below, probe->scratch);
    if (below == path_name(probe->path)) {
        recognise_object(probe, base);
    } else if (strcmp(middle, "data") == 0) {
        recognise_raw(probe, base);
    } else {
        recognise_tracking(probe, base, middle);
    }
    pair->instant =
        arena_printf(probe->arena, "%s/%s",
                     pair->sequence_name ? pair->sequence_name : path_name(base), probe->stem);
    probe_skip(probe, "the data set has neither a depth map nor a LiDAR sweep for this frame");
}

bool kitti_is_calibration(const char *text) {
    return text_after(text, "P2") || text_after(text, "P_rect_02");
}

// The first of the `keys` that is followed by `count` numbers.
static bool read_first(const char *text, const char *const *keys, double *numbers, size_t count) {
    while (*keys && text_numbers(text_after(text, *keys), numbers, count) != count) {
        keys++;
    }
    return *keys != NULL;
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static Transform rotation_of(const double *r) {
    return (Transform){{r[0], r[3], r[6]}, {r[1], r[4], r[7]}, {r[2], r[5], r[8]}, {0, 0, 0}};
}

// Twelve numbers after one of the keys, or the R and T of a file of the raw set. Else unknown.
static Transform read_rigid(const char *text, const char *const *keys) {
    double n[12];
    if (read_first(text, keys, n, 12)) {
        return transform_of_rows(n);
    }
    if (!read_first(text, KEYS("R"), n, 9) || !read_first(text, KEYS("T"), n + 9, 3)) {
        return (Transform){.origin = {NAN, NAN, NAN}};
    }
    Transform rigid = rotation_of(n);
    rigid.origin = (Vec3){n[9], n[10], n[11]};
    return rigid;
}

// A line of latitude, longitude, altitude, roll, pitch and yaw. The world is the Mercator
// projection, with X east and Z up.
static Transform read_oxts(const char *text, long line) {
    for (; text && line > 0; line--) {
        text = strchr(text, '\n');
        text += text != NULL;
    }
    double n[6];
    if (text_numbers(text, n, COUNT_OF(n)) != COUNT_OF(n)) {
        return (Transform){.origin = {NAN, NAN, NAN}};
    }
    double scale = EARTH_RADIUS * cos(radians(ORIGIN_LATITUDE));
    Vec3 place = {scale * radians(n[1] - ORIGIN_LONGITUDE),
                  scale * (asinh(tan(radians(n[0]))) - asinh(tan(radians(ORIGIN_LATITUDE)))), n[2]};
    return transform_place(place, vec3_scale((Vec3){n[3], n[4], n[5]}, 1 / radians(1)),
                           (Vec3){1, 1, 1});
}

// The text of `entry`, or `otherwise` if there is no such file. NULL on failure.
static const char *text_of(const Listing *listing, const Entry *entry, const char *otherwise,
                           Arena *arena, Error *error) {
    Bytes content = {(const uint8_t *)otherwise, 0};
    return !entry || listing_read(listing, entry, arena, &content, error)
               ? (const char *)content.data
               : NULL;
}

static bool read_pose(const Listing *listing, const Pair *pair, const char *text, Arena *arena,
                      Calibration *calibration, Error *error) {
    const char *oxts = text_of(listing, pair->poses, "", arena, error);
    const char *mount = text_of(listing, pair->imu_lidar, text, arena, error);
    if (!oxts || !mount) {
        return false;
    }
    // The raw set has a file for each frame, and the tracking set a line.
    long line = pair->lidar_camera ? 0 : strtol(path_name(pair->photo->path), NULL, 10);
    Transform imu_to_world = read_oxts(oxts, line);
    Transform imu_to_lidar = read_rigid(mount, KEYS("Tr_imu_to_velo", "Tr_imu_velo"));
    Transform imu_to_camera = transform_compose(&calibration->lidar_to_camera, &imu_to_lidar);
    Transform camera_to_imu = transform_inverse(&imu_to_camera);
    Transform camera_to_world = transform_compose(&imu_to_world, &camera_to_imu);
    calibration_take_mount(calibration, NULL, &camera_to_world);
    return true;
}

// A point reaches camera N's pixels by P_N · R_rect_00 · Tr. P_N is K · [I | shift].
bool kitti_read_calibration(const Listing *listing, const Pair *pair, const char *text,
                            bool with_pose, Arena *arena, Calibration *calibration, Error *error) {
    int camera = camera_number(listing_absolute(listing, pair->photo, arena));
    double p[12];
    if (!read_first(
            text,
            KEYS(arena_printf(arena, "P%d", camera), arena_printf(arena, "P_rect_0%d", camera)), p,
            12)) {
        return true;
    }
    calibration_take_matrix(calibration, p, 4);
    calibration->height = CAMERA_HEIGHT;
    const char *lidar = text_of(listing, pair->lidar_camera, text, arena, error);
    if (!lidar) {
        return false;
    }
    double r[9];
    Transform rectify = read_first(text, KEYS("R0_rect", "R_rect", "R_rect_00"), r, 9)
                            ? rotation_of(r)
                            : TRANSFORM_IDENTITY;
    rectify.origin = (Vec3){(p[3] - p[2] * p[11]) / p[0], (p[7] - p[6] * p[11]) / p[5], p[11]};
    Transform to_reference = read_rigid(lidar, KEYS("Tr_velo_to_cam", "Tr_velo_cam", "Tr"));
    calibration->lidar_to_camera = transform_compose(&rectify, &to_reference);
    return !with_pose || !pair->poses || read_pose(listing, pair, text, arena, calibration, error);
}

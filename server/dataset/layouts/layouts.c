#include "dataset/layouts/layouts.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "assets/path.h"
#include "base/memory.h"

enum { CITYSCAPES_SKY = 23, LONGEST_PATH = 4096 };

// The first row that fits a depth map's path gives its encoding.
static const struct {
    const char *glob, *preset;
} presets[] = {
    {"*/proj_depth/*.png", "kitti"},
    {"*/groundtruth_depth/*.png", "kitti"},
    {"*/velodyne_raw/*.png", "kitti"},
    {"*_[0-9]*_[0-9]*_disparity.png", "cityscapes"},
    {"*/depth/Camera_[01]/depth_*.png", "virtual_kitti"},
    {"*/vkitti_1.3.1_depthgt/*.png", "virtual_kitti"},
    {"*/sync_depth_*.png", "nyu"},
    {"*/rgbd_dataset_freiburg*/depth/*.png", "tum"},
    {"*/frame-[0-9]*.depth.png", "seven_scenes"},
    {"*/scene[0-9][0-9][0-9][0-9]_[0-9][0-9]/*.p[ng][gm]", "scannet"},
    {"*/disp[01].pfm", "middlebury"},
    {"*_[lr]cam_*_depth.png", "tartanair"},
    {"*/depth_left/*_left_depth.npy", "tartanair"},
    {"*/depth_right/*_right_depth.npy", "tartanair"},
    {"*/depth/[0-9a-f]*-[0-9a-f]*/[0-9]*_depth_*.png", "carla"}, // SHIFT
    {"*/CameraDepth/*.png", "carla"},
};

// Pictures that come with a data set but are not among its photos.
static const char *const extras[] = {
    "*/maps/[0-9a-f][0-9a-f][0-9a-f][0-9a-f]????????????????????????????.png", // nuScenes
    "*/maps/basemap/*",
    "*/prev_[23]/*", // KITTI
    "*/devkit*/*",
    "*_leftImg8bit_*", // Cityscapes
    "*Img16bit.png",
};

Entry *probe_file(const Probe *probe, const char *format, ...) {
    char path[LONGEST_PATH];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    Entry *entry = listing_find(probe->listing, path, probe->arena);
    if (entry) {
        entry->used = true;
    }
    return entry;
}

void probe_skip(const Probe *probe, const char *reason) {
    Pair *pair = probe->pair;
    if (!pair->depth && !pair->points && !pair->problem) {
        pair->problem = reason;
        pair->skipped = true;
    }
}

static bool fits(const char *glob, const char *path) {
    return fnmatch(glob, path, 0) == 0;
}

// A file of another package, which was unpacked beside the photos' or into a folder of its own.
static Entry *find_in_package(const Probe *probe, const char *root, const char *package,
                              const char *frame, const char *ending) {
    const char *name = path_name(root);
    Entry *entry = probe_file(probe, "%s/%s/%s_%s", root[1] ? root : "", package, frame, ending);
    if (!entry && fits("leftImg8bit_*", name)) {
        entry = probe_file(probe, "%.*s%s%s/%s/%s_%s", (int)(name - root), root, package,
                           strrchr(name, '_'), package, frame, ending);
    }
    return entry;
}

// ROOT/leftImg8bit/SPLIT/CITY/CITY_SEQUENCE_FRAME_leftImg8bit.png. The test split's label images
// mark no sky.
static void recognise_cityscapes(const Probe *probe) {
    Pair *pair = probe->pair;
    Arena *scratch = probe->scratch;
    const char *city = path_folder(probe->path, scratch);
    const char *split = path_folder(city, scratch);
    const char *package = path_folder(split, scratch);
    const char *root = path_folder(package, scratch);
    int length = (int)(strlen(probe->stem) - strlen("_leftImg8bit"));
    const char *frame =
        arena_printf(scratch, "%s/%s/%.*s", path_name(split), path_name(city), length, probe->stem);
    bool of_sequence = strcmp(path_name(package), "leftImg8bit_sequence") == 0;
    if (!pair->depth && !pair->problem) {
        pair->depth = find_in_package(probe, root, of_sequence ? "disparity_sequence" : "disparity",
                                      frame, "disparity.png");
    }
    if (!pair->camera) {
        pair->camera = find_in_package(probe, root, "camera", frame, "camera.json");
    }
    const char *digits = strrchr(frame, '_');
    if (digits && (of_sequence || strcmp(path_name(split), "demoVideo") == 0)) {
        pair->sequence_name = arena_printf(probe->arena, "%.*s", (int)(digits - frame), frame);
    }
    // Only the 20th frame of each snippet of 30 has a camera file.
    for (int step = -10; of_sequence && digits && !pair->camera && step < 20; step++) {
        const char *other = arena_printf(scratch, "%s_%06lu", pair->sequence_name,
                                         strtoul(digits + 1, NULL, 10) + step);
        pair->camera = find_in_package(probe, root, "camera", other, "camera.json");
    }
    if (strcmp(path_name(split), "test") != 0) {
        pair->sky_mask = find_in_package(probe, root, "gtFine", frame, "gtFine_labelIds.png");
        pair->sky_label = CITYSCAPES_SKY;
    }
    probe_skip(probe, "the data set has no disparity map for this frame");
}

// SCENE/VARIATION/frames/rgb/Camera_N/rgb_FRAME.jpg. The archives of photos and of text files may
// have been unpacked into one folder or into two.
static void recognise_virtual_kitti(const Probe *probe) {
    Pair *pair = probe->pair;
    const char *path = probe->path;
    int length = (int)(strstr(path, "/frames/rgb/Camera_") - path);
    const char *folder = arena_printf(probe->scratch, "%.*s", length, path);
    const char *scene = path_folder(folder, probe->scratch);
    pair->sequence_name = arena_printf(probe->arena, "%s/%s", path_name(scene), path_name(folder));
    pair->instant = arena_printf(probe->arena, "%s/%s", pair->sequence_name, probe->stem);
    const char *archive = strstr(folder, "_rgb/");
    pair->camera = probe_file(probe, "%s/intrinsic.txt", folder);
    if (!pair->camera && archive) {
        folder = arena_printf(probe->scratch, "%.*s_textgt%s", (int)(archive - folder), folder,
                              archive + strlen("_rgb"));
        pair->camera = probe_file(probe, "%s/intrinsic.txt", folder);
    }
    pair->poses = probe_file(probe, "%s/extrinsic.txt", folder);
}

// VIEW/img/VIDEO/FRAME_img_VIEW.jpg
static void recognise_shift(const Probe *probe) {
    Pair *pair = probe->pair;
    pair->sequence_name = path_name(path_folder(probe->path, probe->arena));
    pair->instant = arena_printf(probe->arena, "%s/%.*s", pair->sequence_name,
                                 (int)strcspn(probe->stem, "_"), probe->stem);
}

// Files that anyone may put beside a photo.
static void find_neighbours(const Probe *probe) {
    Pair *pair = probe->pair;
    int length = (int)(path_name(probe->path) - probe->path);
    const char *folder = arena_printf(probe->scratch, "%.*s", length - 1, probe->path);
    const char *stem = probe->stem;
    if (!pair->depth && !pair->points && !pair->problem) {
        pair->points = probe_file(probe, "%s/%s.bin", folder, stem);
    }
    if (pair->points && !pair->camera) {
        pair->camera = probe_file(probe, "%s/%s.txt", folder, stem);
    }
    if (!pair->sky_mask) {
        pair->sky_label = 0;
        pair->sky_mask = probe_file(probe, "%s/%s_sky.png", folder, stem);
    }
    if (!pair->sky_mask && strcmp(path_name(folder), "sky") != 0) {
        pair->sky_mask =
            probe_file(probe, "%.*ssky/%s.png", (int)(path_name(folder) - folder), folder, stem);
    }
}

static void suggest_encoding(const Probe *probe, const Listing *depth_maps) {
    Pair *pair = probe->pair;
    const Entry *depth = pair->depth;
    const char *path =
        depth->path[0] == '/' ? depth->path : listing_absolute(depth_maps, depth, probe->scratch);
    for (size_t i = 0; !pair->preset && i < COUNT_OF(presets); i++) {
        pair->preset = fits(presets[i].glob, path) ? presets[i].preset : NULL;
    }
    if (strcasestr(probe->stem, "scenefinal")) {
        pair->preset = "carla";
    }
    Estimator estimator = naming_of(path, probe->scratch).estimator;
    if (estimator != ESTIMATOR_NONE) {
        pair->preset = NULL;
        pair->depth_kind = estimator == ESTIMATOR_MARIGOLD ? "relative" : "inverse";
    }
    // monodepth2 keeps its network's shape, and writes a preview beside each array.
    pair->stretch = estimator == ESTIMATOR_MONODEPTH ||
                    (fits("*_depth.npy", path) &&
                     listing_find(depth_maps,
                                  arena_printf(probe->scratch, "%.*s_disp.jpeg",
                                               (int)(strlen(path) - strlen("_depth.npy")), path),
                                  probe->scratch));
}

static void recognise(const Probe *probe, const PairingOptions *options) {
    for (size_t i = 0; !probe->pair->depth && !options->chosen_photo && i < COUNT_OF(extras); i++) {
        probe->pair->extra |= fits(extras[i], probe->path);
    }
    if (fits("*/*/*_leftImg8bit.png", probe->path)) {
        recognise_cityscapes(probe);
    } else if (strstr(probe->path, "/frames/rgb/Camera_")) {
        recognise_virtual_kitti(probe);
    } else if (fits("*/img/[0-9a-f]*-[0-9a-f]*/[0-9]*_img_*", probe->path)) {
        recognise_shift(probe);
    } else if (fits("*/rgbd_dataset_freiburg*/rgb/*", probe->path)) {
        probe_skip(probe, "the data set has no depth map within 20 ms of this frame");
    } else {
        kitti_recognise(probe);
    }
    find_neighbours(probe);
    if (probe->pair->depth) {
        suggest_encoding(probe, options->depth_maps ? options->depth_maps : probe->listing);
    }
}

Pair *table_pair(const TableJob *job, const char *name) {
    const json_t *index = name ? json_object_get(job->photos, name) : NULL;
    return index ? &job->pairs->items[json_integer_value(index)] : NULL;
}

void table_assign(const TableJob *job, Pair *pair, const Calibration *calibration,
                  const char *sweep) {
    Probe probe = {.listing = job->listing, .pair = pair, .arena = job->arena};
    pair->calibration = arena_copy(job->arena, calibration, sizeof *calibration);
    if (sweep && !pair->depth && !pair->problem) {
        pair->points = probe_file(&probe, "%s/%s", job->folder, sweep);
    }
    probe_skip(&probe, "the data set has no LiDAR sweep for this frame");
}

// Files the photo under the folder that holds its tables, if its path has one of the `marks`.
static void note_folder(json_t *folders, const char *path, const char *const *marks, size_t index) {
    for (; *marks; marks++) {
        const char *mark = strstr(path, *marks);
        if (mark) {
            size_t length = (size_t)(mark - path);
            if (!json_object_getn(folders, path, length)) {
                json_object_setn_new_nocheck(folders, path, length, json_object());
            }
            json_object_set_new_nocheck(json_object_getn(folders, path, length), mark + 1,
                                        json_integer((json_int_t)index));
        }
    }
}

static bool read_tables(json_t *folders, bool (*read)(const TableJob *), TableJob job) {
    bool ok = true;
    for (void *at = json_object_iter(folders); ok && at; at = json_object_iter_next(folders, at)) {
        Arena scratch = {0};
        job.folder = json_object_iter_key(at);
        job.photos = json_object_iter_value(at);
        job.scratch = &scratch;
        ok = read(&job);
        arena_free(&scratch);
    }
    json_decref(folders);
    return ok;
}

bool layouts_apply(const Listing *listing, const PairingOptions *options, const Pairs *pairs,
                   Arena *arena, Error *error) {
    json_t *nuscenes = json_object();
    json_t *ddad = json_object();
    for (size_t i = 0; i < pairs->count; i++) {
        Arena scratch = {0};
        Pair *pair = &pairs->items[i];
        const char *path = listing_absolute(listing, pair->photo, &scratch);
        const char *stem = path_without_extension(path_name(path), &scratch);
        recognise(&(Probe){listing, pair, path, stem, arena, &scratch}, options);
        note_folder(nuscenes, path, (const char *[]){"/samples/CAM_", "/sweeps/CAM_", NULL}, i);
        note_folder(ddad, path, (const char *[]){"/rgb/CAMERA_", NULL}, i);
        arena_free(&scratch);
    }
    TableJob job = {.listing = listing, .pairs = pairs, .arena = arena, .error = error};
    bool ok = read_tables(nuscenes, nuscenes_read_tables, job);
    return read_tables(ddad, ddad_read_tables, job) && ok;
}

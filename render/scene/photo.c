#include "scene/tables.h"

static bool projection_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    double m[16] = {[15] = 1};
    if (!matrix_read(reader, field, json, m)) {
        return false;
    }
    if (m[12] != 0 || m[13] != 0 || m[14] != 0) {
        return REFUSE(reader, "a fourth row of \"projection\" must be 0, 0, 0, 1; if the "
                              "translation is there, transpose the matrix");
    }
    Transform projection = {
        {m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
    if (transform_determinant(&projection) == 0) {
        return REFUSE(reader, "\"projection\" is not a camera's: its first three columns must be "
                              "independent");
    }
    *(const Transform **)slot = arena_copy(reader->arena, &projection, sizeof projection);
    return true;
}

static const FieldType PROJECTION_FIELD = {"matrix", projection_read, .describe = matrix_describe,
                                           .span = matrix_span};

// clang-format off
static const Field AIRLIGHT_PHOTO_ROWS[] = {
    {"color", &FILE_FIELD, offsetof(AirlightPhoto, color), .required = true, .help = "The photo."},
};

static const Table AIRLIGHT_PHOTO_TABLE = {
    "airlight_photo", "Airlight photo", "One of the photos that an `auto` fog colour is taken from.",
    TABLE_OF(AirlightPhoto, AIRLIGHT_PHOTO_ROWS)};

static const Field FIT_ROWS[] = {
    {"clear", &FILE_FIELD, offsetof(FitRequest, clear), .unset = "the foggy photo alone is used",
     .help = "The same view with no fog."},
    {"space", &KEYWORD_FIELD, offsetof(FitRequest, space),
     .keywords = WORDS("auto", "linear", "srgb"),
     .help = "How the fog was mixed in. `auto` takes whichever fits better."},
};

static const Table FIT_TABLE = {
    "fit", "Fit", "Finds the visibility and colour of the fog that a photo already has.",
    TABLE_OF(FitRequest, FIT_ROWS)};

static const Field REFINE_ROWS[] = {
    {"radius", &INTEGER_FIELD, offsetof(Refine, radius), .initial = {20}, RANGE(1, 256),
     .unit = "px", SLIDER(1, 64), .help = "Reach of the filter."},
    {"epsilon", &NUMBER_FIELD, offsetof(Refine, epsilon), .initial = {0.001}, POSITIVE,
     LOG_SLIDER(0.00001, 0.1), .help = "Edges with less variance than this are smoothed over."},
};

static const Table REFINE_TABLE = {
    "refine", "Refinement", "A guided filter on the transmittance, with the photo as its guide.",
    TABLE_OF(Refine, REFINE_ROWS)};

#define AT(member) offsetof(PhotoUse, member)
#define DISPARITY WHEN("depth_kind", BIT(DEPTH_KIND_DISPARITY))
#define RELATIVE_KINDS (BIT(DEPTH_KIND_INVERSE) | BIT(DEPTH_KIND_RELATIVE))
#define RANGED WHEN("depth_kind", RELATIVE_KINDS), .required = true

static const Field PHOTO_ROWS[] = {
    {"color", &FILE_FIELD, AT(color), .required = true, .synonyms = WORDS("image", "rgb"),
     .help = "The photo: PNG, JPEG, WebP, TIFF, BMP, TGA, GIF, PPM or NPY."},
    {"depth", &FILE_FIELD, AT(depth), .help = "Its depth map: PNG, TIFF, PFM, NPY, NPZ or EXR."},
    {"points", &FILE_FIELD, AT(points), .needs = "projection", .excludes = WORDS("depth"),
     .synonyms = WORDS("lidar", "point_cloud", "velodyne", "sweep"),
     .help = "A point cloud in metres, in place of a depth map: raw float32 as in KITTI and "
             "nuScenes, NPY, NPZ, PCD or PLY."},
    {"projection", &PROJECTION_FIELD, AT(projection), .needs = "points",
     .synonyms = WORDS("matrix", "lidar2img", "lidar_to_image"),
     .help = "The 3×4 matrix, by rows, from a point (x, y, z, 1) to (u·z, v·z, z), where u and v "
             "are the pixel's column and row. It gives the intrinsics too."},
    {"point_columns", &INTEGER_FIELD, AT(point_columns), RANGE(0, 64), .needs = "points",
     .advanced = true, .help = "Numbers for each point in a raw file; 0 works it out."},
    {"estimate_depth", &BOOLEAN_FIELD, AT(estimate_depth), .excludes = WORDS("depth", "points"),
     .help = "For a photo with no depth: takes the ground as level, and finds the sky."},
    {"preset", &KEYWORD_FIELD, AT(preset), .help = "The data set whose encoding the depth map has.",
     .keywords = WORDS("none", "kitti", "cityscapes", "virtual_kitti", "nyu", "tum", "carla",
                       "middlebury", "airsim", "tartanair", "seven_scenes", "scannet"),
     .mistakes = WORDS("vkitti", "virtual_kitti", "vkitti2", "virtual_kitti", "shift", "carla",
                       "7scenes", "seven_scenes")},
    {"depth_kind", &KEYWORD_FIELD, AT(depth_kind),
     .keywords = WORDS("depth", "distance", "disparity", "inverse", "relative"),
     .mistakes = WORDS("planar", "depth", "radial", "distance", "inverse_depth", "inverse"),
     .help = "What the map holds: depth along the view axis, distance along the ray, stereo "
             "disparity, or an estimator's inverse or relative depth, which has no unit. A preset "
             "brings its own."},
    {"depth_scale", &NUMBER_FIELD, AT(depth_scale), POSITIVE,
     .unset = "the preset's, or 1 for a file of floats",
     .help = "Metres, or pixels of disparity, for each stored unit."},
    {"baseline", &NUMBER_FIELD, AT(baseline), .unset = "needed for disparity", POSITIVE,
     .unit = "m", .help = "Distance between the stereo cameras.", DISPARITY},
    {"disparity_offset", &NUMBER_FIELD, AT(disparity_offset), .unit = "px", DISPARITY,
     .help = "Added to each disparity.", .synonyms = WORDS("doffs")},
    {"nearest", &NUMBER_FIELD, AT(nearest), POSITIVE, .unit = "m", LOG_SLIDER(0.1, 100), RANGED,
     .help = "Depth of the nearest point in the photo."},
    {"farthest", &NUMBER_FIELD, AT(farthest), POSITIVE, .unit = "m", LOG_SLIDER(1, 10000), RANGED,
     .help = "Depth of the farthest point in the photo."},
    {"stretch", &BOOLEAN_FIELD, AT(stretch), .advanced = true,
     .help = "Stretches a depth map of another shape, such as a network's own, over the photo."},
    {"depth_layout", &KEYWORD_FIELD, AT(depth_layout), .advanced = true,
     .keywords = WORDS("auto", "stored", "upright"),
     .help = "For a photo with an EXIF rotation: whether the depth map lies as the photo is stored "
             "or as it is shown. `auto` tells from their shapes and edges."},
    {"holes", &KEYWORD_FIELD, AT(holes), .keywords = WORDS("fill", "far", "clear", "error"),
     .help = "Where depth is missing: fill it from around, take it as infinite, leave the pixel "
             "clear of fog, or refuse."},
    {"outliers", &KEYWORD_FIELD, AT(outliers), .keywords = WORDS("auto", "keep", "reject"),
     .advanced = true,
     .help = "Whether to drop stereo mismatches, and LiDAR points that are hidden from the camera. "
             "`auto` leaves dense depth as it is."},
    {"find_sky", &BOOLEAN_FIELD, AT(find_sky), .initial = {1}, .advanced = true,
     .help = "Looks for sky in the photo where depth is missing, unless there is a `sky_mask`."},
    {"sky_mask", &FILE_FIELD, AT(sky_mask), .synonyms = WORDS("sky", "mask", "labels", "semantic"),
     .help = "A mask or label image that says which pixels are sky."},
    {"sky_label", &INTEGER_FIELD, AT(sky_label), .initial = {-1}, RANGE(-1, 0xFFFFFF),
     .needs = "sky_mask",
     .help = "The sky's value in the mask, such as 23 in Cityscapes; in a colour image, 65536·R + "
             "256·G + B. With −1, all that is not 0 is sky."},
    {"airlight_from", &LIST_FIELD, AT(airlight_from), .table = &AIRLIGHT_PHOTO_TABLE,
     .max = MAX_AIRLIGHT_PHOTOS, .unset = "this photo", .advanced = true,
     .help = "The photos that an `auto` fog colour is taken from. Give every frame of a sequence "
             "or camera rig the same list, and all get the same colour."},
    {"refine", &OPTIONAL_FIELD, AT(refine), .table = &REFINE_TABLE,
     .help = "Makes the fog follow the photo's edges."},
    {"fit", &OPTIONAL_FIELD, AT(fit), .table = &FIT_TABLE, .advanced = true,
     .help = "For a foggy photo: puts the layer that matches its fog into the report."},
    {"camera_height", &NUMBER_FIELD, AT(camera_height), .initial = {1.5}, .unit = "m",
     SLIDER(0, 20), .help = "The camera's height above the ground, when it has no position or pose."},
    {"camera_pitch", &NUMBER_FIELD, AT(camera_pitch), RANGE(-90, 90), .unit = "°",
     SLIDER(-90, 90), .help = "How far above the horizon the camera looks, when it has no position or pose."},
};
// clang-format on

static void infer_kind(const json_t *json, void *value) {
    PhotoUse *photo = value;
    bool stereo =
        photo->preset == DEPTH_PRESET_CITYSCAPES || photo->preset == DEPTH_PRESET_MIDDLEBURY;
    if (stereo && !is_given(json, "depth_kind")) {
        photo->depth_kind = DEPTH_KIND_DISPARITY;
    } else if (is_given(json, "nearest") && !is_given(json, "depth_kind")) {
        photo->depth_kind = DEPTH_KIND_RELATIVE;
        photo->kind_guessed = true;
    }
}

static bool check_photo(Reader *reader, const json_t *json, void *value) {
    PhotoUse *photo = value;
    if (!photo->depth && !photo->points && !photo->estimate_depth) {
        return REFUSE_AT(reader, "depth",
                         "\"depth\" is missing. A photo needs it, or \"points\" with their "
                         "\"projection\"; if it "
                         "has neither, set \"estimate_depth\" to true");
    }
    if (!(BIT(photo->depth_kind) & RELATIVE_KINDS)) {
        photo->nearest = photo->farthest = NAN;
    }
    return order_check(reader, json, "nearest", photo->nearest, "farthest", photo->farthest);
}

const Table PHOTO_TABLE = {"photo",
                           "Photo",
                           "A photo with its depth map or point cloud, in place of objects.",
                           TABLE_OF(PhotoUse, PHOTO_ROWS),
                           .infer = infer_kind,
                           .check = check_photo,
                           .any_of = WORDS("depth", "points", "estimate_depth")};
